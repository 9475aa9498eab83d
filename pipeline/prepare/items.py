"""Everything that an item gets on its own. Workers share this by claiming blocks of items."""

from itertools import groupby

from sqlalchemy import Row

from pipeline.home import Home
from pipeline.meaning import encoder_name
from pipeline.meaning.encoder import MAX_CHARACTERS, load_encoder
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
    return done


def _claim(block: int) -> str:
    return f"preparing block {block}"


def text_to_encode(title: str, text: str) -> str:
    title, text = clean(title[:MAX_CHARACTERS]).strip(), clean(text[: 2 * MAX_CHARACTERS]).strip()
    return text if text.startswith(title.rstrip("….")) and text else f"{title}. {text}" if text else title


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
        if not items:
            return 0
        unencoded = [item for item in items if self.encoder and self._kept_encoder(item) != self.encoder]
        texts = [text_to_encode(item.title, item.text) for item in unencoded]
        encoding = load_encoder(self.home).start(texts) if texts else ()  # it runs while the words are read

        rows, words, competitors, postings, sketches = [], {}, {}, {}, {}
        for item in items:
            language = language_of(item.title, item.text, item.stated_language, self.home.settings.languages)
            reading = Reading(item.title, item.text, language, item.competitor, self.matcher)
            found = stable_hash(VERSION, item.revision, language, reading.owner, reading.matches)
            if found != item.reading:
                words[item.id], competitors[item.id] = reading.terms(), reading.prominences()
                weights = reading.search_weights(*words[item.id])
                postings[item.id] = search.index_terms(item.id, reading.language, weights)
                sketches[item.id] = sketch(reading, *words[item.id])
            rows.append(
                {
                    "item_id": item.id,
                    "revision": item.revision,
                    "language": language,
                    "dated": min(item.published or item.first_seen, item.first_seen),
                    "handling": self.handling,
                    "reading": found,
                    "encoder": self.encoder or self._kept_encoder(item),
                }
            )
        vectors = {item.id: vector for item, vector in zip(unencoded, encoding, strict=True)}

        with self.home.db.write() as connection:
            prepared.save_prepared(connection, rows)
            prepared.save_words(connection, words)
            prepared.delete_vectors(connection, [i.id for i in items if i.encoder and not self._kept_encoder(i)])
            prepared.save_vectors(connection, vectors)
            grouping.save_sketches(connection, sketches)
            mentions.replace(connection, competitors)
            if changed := sorted({*words, *vectors}):
                search.save_block(connection, block, postings)
                prepared.forget_scores(connection, changed)
        return len(items)

    @staticmethod
    def _kept_encoder(item: Row) -> str | None:
        """The encoder of the item's stored vector, if that is still of today's text."""
        return item.encoder if item.prepared_revision == item.revision else None
