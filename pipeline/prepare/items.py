"""Everything that an item gets on its own. Workers share this by claiming blocks of items."""

from itertools import groupby
from typing import Any

from sqlalchemy import Row

from pipeline.home import Home
from pipeline.meaning import encoder_name
from pipeline.meaning.encoder import MAX_CHARACTERS, load_encoder, unload_encoder
from pipeline.prepare.reading import CHARACTERS_READ, Reading, language_of, stable_hash
from pipeline.prepare.sketch import sketch
from pipeline.progress import progress
from pipeline.store import grouping, mentions, prepared, search
from pipeline.text import VERSION, Matcher
from pipeline.text.characters import clean


def prepare_items(home: Home) -> int:
    """Returns how many items this process did."""
    preparer = Preparer(home)
    with home.db.read() as connection:
        item_ids = prepared.outdated_ids(connection, preparer.handling, preparer.encoder)
    blocks = {block: list(ids) for block, ids in groupby(item_ids, lambda item_id: item_id // search.BLOCK)}
    done, taken = 0, []
    with progress("Preparing", len(item_ids)) as advance:
        for block, ids in blocks.items():
            with home.db.claim([_claim(block)]) as mine:
                if mine:
                    done += preparer.prepare_block(block, ids)
                    advance(len(ids))
                else:
                    taken.append(block)
        for block in taken:  # by now another worker has finished it, or has died
            with home.db.lock(_claim(block)):
                done += preparer.prepare_block(block, blocks[block])
                advance(len(blocks[block]))
    if done > search.BLOCK:
        unload_encoder()  # after a large job, grouping and scoring need its half a gigabyte
    return done


def _claim(block: int) -> str:
    return f"preparing block {block}"


def text_to_encode(title: str, text: str) -> str:
    title, text = clean(title[:MAX_CHARACTERS]).strip(), clean(text[: 2 * MAX_CHARACTERS]).strip()
    if not text:
        return title
    return text if text.startswith(title.rstrip("….")) else f"{title}. {text}"  # a post's title is its start


class Preparer:
    def __init__(self, home: Home) -> None:
        self.home, settings = home, home.settings
        self.matcher = Matcher(settings.competitors)
        rules = [(one.names, one.exclude, one.require, one.exact_case) for one in settings.competitors]
        self.handling = stable_hash(VERSION, sorted(settings.languages), sorted(rules))
        self.encoder = encoder_name(home) if settings.model.meaning else None

    def prepare_block(self, block: int, item_ids: list[int]) -> int:
        with self.home.db.read() as connection:
            items = prepared.load_outdated(connection, item_ids, self.handling, self.encoder, CHARACTERS_READ)
            named_before = mentions.load(connection, [item.id for item in items if item.blanked])
        if not items:
            return 0
        unencoded = [item for item in items if self.encoder and _kept_encoder(item) != self.encoder]
        texts = [text_to_encode(item.title, item.text) for item in unencoded]
        encoding = load_encoder(self.home).start(texts) if texts else ()  # it runs while the words are read

        rows, words, competitors, postings, sketches = [], {}, {}, {}, {}
        for item in items:
            reading = Reading(item.title, item.text, self._language(item), item.competitor, self.matcher)
            rows.append(self._row(item, reading))
            if rows[-1]["reading"] != item.reading:
                title, body = words[item.id] = reading.terms()
                # Where retention has dropped the text, the matches that it earned stay.
                competitors[item.id] = reading.still_valid(named_before.get(item.id, {})) | reading.prominences()
                postings[item.id] = search.index_terms(item.id, reading.language, reading.search_weights(title, body))
                sketches[item.id] = sketch(reading, title, body)
        vectors = {item.id: vector for item, vector in zip(unencoded, encoding, strict=True)}

        with self.home.db.write() as connection:
            prepared.save_prepared(connection, rows)
            prepared.save_words(connection, words)
            prepared.delete_vectors(connection, [item.id for item in items if item.encoder != _kept_encoder(item)])
            prepared.save_vectors(connection, vectors)
            grouping.save_sketches(connection, sketches)
            mentions.replace(connection, competitors)
            if changed := sorted({*words, *vectors}):
                search.save_block(connection, block, postings)
                prepared.forget_scores(connection, changed)
        return len(items)

    def _language(self, item: Row) -> str | None:
        if item.blanked and item.language:
            return item.language
        return language_of(item.title, item.text, item.stated_language, self.home.settings.languages)

    def _row(self, item: Row, reading: Reading) -> dict[str, Any]:
        found = reading.language, reading.owner, reading.matches, self.handling if item.blanked else None
        return {
            "item_id": item.id,
            "revision": item.revision,
            "language": reading.language or None,
            "dated": min(item.published or item.first_seen, item.first_seen),
            "handling": self.handling,
            "reading": stable_hash(VERSION, item.revision, *found),
            "encoder": self.encoder or _kept_encoder(item),
        }


def _kept_encoder(item: Row) -> str | None:
    """The encoder of the item's stored vector, if that is still of today's text."""
    return item.encoder if item.prepared_revision == item.revision else None
