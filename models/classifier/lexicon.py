"""Finds a vocabulary's terms in text, without making a Python string of each: that would halve scoring's speed."""

import numpy as np

SLOT_BITS = 18
_FIRST_BYTES = np.array([2 ** (8 * count) - 1 for count in range(9)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """64 bits for each of the texts' terms, which spaces separate, and how many terms each text has."""
    encoded = [text.encode() for text in texts]
    data = b" ".join([b"", *encoded, b" " * 8])
    spaces = np.flatnonzero(np.frombuffer(data, np.uint8) == ord(" "))
    lengths = np.diff(spaces) - 1
    starts, lengths = spaces[:-1][lengths > 0] + 1, lengths[lengths > 0]
    eight_bytes_from = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    prints = (eight_bytes_from[starts] & _FIRST_BYTES[np.minimum(lengths, 8)]) * _MIX
    longer, done = np.flatnonzero(lengths > 8), 8
    while len(longer):
        rest, before = lengths[longer] - done, prints[longer]
        following = eight_bytes_from[starts[longer] + done] & _FIRST_BYTES[np.minimum(rest, 8)]
        prints[longer] = ((before ^ (before >> 29)) + following) * _MIX
        longer, done = longer[rest > 8], done + 8
    return prints, np.diff(np.searchsorted(starts, np.cumsum([0, *(len(text) + 1 for text in encoded)])))


class Lexicon:
    """A hash table in which the terms of one slot follow each other."""

    def __init__(self, vocabulary: list[str]) -> None:
        prints, _ = fingerprints(vocabulary)
        self._columns = np.argsort(prints).astype(np.int32)
        self._prints = np.append(prints[self._columns], np.uint64(2**64 - 1))
        slots = np.arange(2**SLOT_BITS, dtype=np.uint64) << (64 - SLOT_BITS)
        self._first = np.searchsorted(self._prints, slots).astype(np.int32)
        self._columns = np.append(self._columns, np.int32(-1))

    def find(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each term's place in the vocabulary, or -1, and how many terms each text has."""
        prints, counts = fingerprints(texts)
        places = self._first[(prints >> (64 - SLOT_BITS)).view(np.int64)].astype(np.intp)
        behind = np.flatnonzero(self._prints[places] < prints)
        while len(behind):
            places[behind] += 1
            behind = behind[self._prints[places[behind]] < prints[behind]]
        return np.where(self._prints[places] == prints, self._columns[places], np.int32(-1)), counts
