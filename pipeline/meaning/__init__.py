"""What a text means, as a vector that is alike in every language."""

import hashlib
from collections.abc import Sequence

import numpy as np

from pipeline.home import Home
from pipeline.meaning.encoder import load_encoder
from pipeline.meaning.files import encoder_name
from pipeline.store import prepared
from pipeline.store.prepared import DIMENSIONS

MOST_REMEMBERED = 200  # texts in one call: interests are few, and a bulk of sentences would only fill the database

__all__ = ["DIMENSIONS", "encode", "encoder_name"]


def encode(home: Home, texts: Sequence[str], remember: bool = True) -> np.ndarray:
    """Unit vectors, one a row. They are remembered in the database, so that most commands never load the encoder."""
    if not texts:
        return np.zeros((0, DIMENSIONS), np.float32)
    if not remember or len(texts) > MOST_REMEMBERED:
        return np.array(list(load_encoder(home).start(texts)))
    name = encoder_name(home)
    keys = [hashlib.blake2b(f"{name} {text}".encode(), digest_size=12).hexdigest() for text in texts]
    with home.db.read() as connection:
        known = prepared.load_phrases(connection, keys)
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        fresh = dict(zip(missing, load_encoder(home).start(missing.values()), strict=True))
        with home.db.write() as connection:
            prepared.save_phrases(connection, fresh)
        known |= fresh
    return np.array([known[key] for key in keys])
