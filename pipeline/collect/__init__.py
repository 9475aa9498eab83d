"""The collect stage: fetches what is new at each source, with the articles' full text."""

from typing import Any

from pipeline import clock
from pipeline.collect import intake, turns
from pipeline.collect.child import Crawl
from pipeline.collect.roster import chosen_sources
from pipeline.home import Home
from pipeline.progress import progress
from pipeline.runs import Run, recording
from pipeline.store import collected
from pipeline.store import sources as stored
from scrapers.messages import ArticleOrder, SourceResult
from scrapers.source import Source


def collect(home: Home, names: list[str] | None = None) -> Run:
    chosen = {f"source {source.name}": source for source in chosen_sources(home.settings, names)}
    with recording(home, "collect") as run, home.db.claim(chosen) as claimed:
        if not chosen:
            run.notes.append("There are no sources. Give a competitor a `website`, or add [[sources]].")
        if busy := len(chosen) - len(claimed):
            run.counts["sources_being_read_elsewhere"] = busy
        sources = {source.name: source for claim, source in chosen.items() if claim in claimed}
        with home.db.read() as connection:
            states = stored.states(connection)
            articles = [
                intake.article_order(sources[row.source], row.item_id, row.url, row.title, row.sketchy)
                for row in collected.queued_articles(connection)
                if row.source in sources and sources[row.source].full_text
            ]
        due = [source for source in sources.values() if _is_due(home, run, source, states, named=bool(names))]
        if due or articles:
            _crawl(home, run, {source.name: source for source in due}, states, articles)
        run.problems.sort()
    return run


def _is_due(home: Home, run: Run, source: Source, states: dict[str, Any], named: bool) -> bool:
    state = turns.own_state(source, states)
    until = turns.rests_until(source, state, named)
    if until and until > clock.now():
        local = until.astimezone(home.settings.timezone)
        run.problems.append(f"{source.name}: {state.error} (resting until {local:%Y-%m-%d %H:%M})")
        run.counts["sources_resting"] += 1
        return False
    return True


def _crawl(home: Home, run: Run, due: dict[str, Source], states: dict[str, Any], articles: list[ArticleOrder]) -> None:
    run.counts.update(sources=0, new_items=0)
    with Crawl(home.settings) as crawl, progress("Fetching sources and articles", None) as advance:
        now = crawl.plan.now
        with home.db.read() as connection:
            crawl.order(turns.order_for(connection, source, turns.own_state(source, states)) for source in due.values())
        crawl.order(articles)
        for result in crawl.results():
            if not isinstance(result, SourceResult):
                with home.db.write() as connection:
                    run.counts.update(intake.store_articles(connection, result))
                advance(len(result))
                continue
            source = due[result.name]
            # Entries, their pending articles and the validators are committed together, or not at all.
            with home.db.write() as connection:
                counts, orders = intake.store_entries(connection, source, result.entries, clock.now())
                turns.record(connection, source, turns.own_state(source, states), result, counts["new_items"], now)
            crawl.order(orders)
            run.counts.update(+counts, sources=1)
            run.notes += [f"{source.name}: {note}" for note in result.notes]
            if result.error:
                run.counts["sources_failed"] += 1
                run.problems.append(f"{source.name}: {result.error}")
            advance(1)
