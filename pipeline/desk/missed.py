"""Why did I miss this? A link is followed through every stage, to where it stopped."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Row

from pipeline.collect.health import SourceState, source_states
from pipeline.collect.roster import all_sources
from pipeline.desk.reading import story_for
from pipeline.digest import HEADINGS
from pipeline.errors import UsageError
from pipeline.formats import full_day
from pipeline.home import Home
from pipeline.links import clean_link, link_hash
from pipeline.prepare.matches import explain_match
from pipeline.rank.explain import explain
from pipeline.readers import reader
from pipeline.store import browsing, collected, mentions
from pipeline.stories import Story, host_of, is_link

LONGEST_LINK = 8000
NEVER_MAILED = {
    "imported": "What is imported or added by hand is never mailed.",
    "baseline": "It was there at that source's first fetch, which is a baseline and is not mailed.",
    "old": "It was already old when it was first seen, so it was stored but not mailed.",
}


class Step(NamedTuple):
    passed: bool
    title: str
    details: list[str]


@dataclass(frozen=True)
class Trace:
    url: str
    steps: list[Step]
    story: Story | None = None  # None until the link is collected and prepared


def trace(home: Home, user: str, typed: str) -> Trace:
    url = _link(typed)
    with home.db.read() as connection:
        known = collected.with_links(connection, [link_hash(url)])
        item = browsing.item(connection, known[-1].id) if known else None
    if not item:
        return Trace(url, [Step(False, "Never collected", _coverage(home, url))])
    seen = f"The source “{item.source}” brought it on {full_day(item.first_seen.astimezone(home.settings.timezone))}."
    steps = [Step(True, "Collected", [seen])]
    if item.development is None or item.score is None:
        return Trace(url, [*steps, Step(False, "Not ranked yet", ["The next run will read and rank it."])])
    story = story_for(home, user, item.development)
    return Trace(url, [*steps, *_later_steps(home, user, item, story)], story)


def add_link(home: Home, typed: str) -> None:
    from pipeline.collect.trial import fetch_article
    from pipeline.prepare import prepare
    from pipeline.rank.score import score

    fetch_article(home, _link(typed))
    prepare(home)
    score(home)


def _link(typed: str) -> str:
    url = typed.strip().strip("<>\"'")
    if len(url) > LONGEST_LINK:
        raise UsageError(f"A link can be {LONGEST_LINK:,} characters long at most.")
    url = url if "://" in url else f"https://{url}"
    if not is_link(url) or " " in (host := _host(url)) or not ("." in host or ":" in host or host == "localhost"):
        raise UsageError("That is not a link to a web page. To look for words, use Search.")
    return url


def _host(url: str) -> str:
    return host_of(clean_link(url))


def _coverage(home: Home, url: str) -> list[str]:
    host = _host(url)
    hosts = {source.name: _host(str(getattr(source, "url", None) or "")) for source in all_sources(home.settings)}
    near = {name for name, own in hosts.items() if own and (own.endswith(f".{host}") or f".{host}".endswith(f".{own}"))}
    lines = [
        f"The source “{each.name}” reads that site, but {_lapse(each)}"
        for each in source_states(home)
        if each.name in near
    ]
    return lines or [
        f"No source reads {host}, and no search brought it. If the site matters, add its feed as a source."
    ]


def _lapse(source: SourceState) -> str:
    if source.error:
        return f"is {source.state}: {source.error}"
    return "has not been tried yet." if source.state == "new" else "has not listed this link."


def _later_steps(home: Home, user: str, item: Row, story: Story) -> Iterator[Step]:
    with home.db.read() as connection:
        named = bool(mentions.load(connection, [item.id]).get(item.id))
    yield Step(named, "About a competitor" if named else "Not about a competitor", explain_match(home, item.id))
    if story.item_id != item.id:
        shown = f"It is one of {len(story.item_ids)} items with the same news, shown as “{story.title}”."
        yield Step(True, "Grouped with other reports", [shown])
    verdict = "reaches" if story.predicted else "is below"
    details = [f"Its score of {round(100 * story.score)} {verdict} the model's threshold."]
    if story.reasons:
        details.append(f"What counted for it: {'; '.join(story.reasons)}.")
    if (found := explain(home, [item.id]).get(item.id)) and found.against:
        details.append(f"What counted against it: {'; '.join(found.against)}.")
    if not story.predicted and not story.interest:
        details.append("It is close to none of the interests in vedette.toml.")
    yield Step(story.predicted, "Ranked as relevant" if story.predicted else "Ranked low", details)
    yield _delivery(home, user, item, story)


def _delivery(home: Home, user: str, item: Row, story: Story) -> Step:
    with home.db.read() as connection:
        sent = browsing.digests_with(connection, story.story, user)
        due = browsing.first_digest_after(connection, item.first_seen, user)
    for row in sent:
        if row.development == story.development:
            return Step(
                True, "In your digest", [f"It went out on {full_day(row.day)}, under “{HEADINGS[row.section]}”."]
            )
    followed = found.competitors if (found := reader(home, user)) else []
    if item.mailing in NEVER_MAILED:
        cause = NEVER_MAILED[item.mailing]
    elif not story.competitors:
        cause = "Only stories about a competitor are mailed."
    elif followed and not set(followed) & set(story.competitors):
        cause = f"Your preferences keep your digest to {', '.join(followed)}."
    elif not due:
        cause = "You have had no digest since it came in."
    elif due.error:
        cause = f"Your digest of {full_day(due.day)} may not have arrived: {due.error}"
    elif story.predicted:
        cause = f"Other stories ranked higher when your digest of {full_day(due.day)} was made."
    else:
        cause = f"It ranked too low for your digest of {full_day(due.day)}. A vote teaches the model otherwise."
    earlier = [f"Another turn of this story was sent on {full_day(row.day)}." for row in sent[-1:]]
    return Step(False, "Not in your digest", [cause, *earlier])
