"""Sentence vectors on ONNX Runtime."""

import ctypes
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from pipeline.errors import VedetteError
from pipeline.home import Home
from pipeline.meaning.files import converted_folder

MAX_TOKENS = 128  # what the model was trained on
MAX_CHARACTERS = MAX_TOKENS * 8


class Encoder:
    """Each core encodes one text at a time. So no work goes to padding, and a vector depends on its text alone."""

    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # A higher level fuses each sum with its normalisation, into an operator that is six times slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.enable_mem_pattern = False  # it would keep a plan for each length of text
        self._session = onnxruntime.InferenceSession(folder / "graph.onnx", options, ["CPUExecutionProvider"])
        self._truncation = Truncation(MAX_TOKENS)
        self._tokens = np.load(folder / "tokens.npy", mmap_mode="r")
        self._positions = np.load(folder / "positions.npy")
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._threads = ThreadPoolExecutor(cores, "encoder")
        # Compiling takes a second, in which the caller can go on.
        self._tokenizer = self._threads.submit(Tokenizer.from_file(folder / "tokenizer.json").compile)

    def start(self, texts: Iterable[str]) -> Iterator[np.ndarray]:
        """Returns at once, and encodes in the background while the caller does other work."""
        return self._threads.map(self.vector, texts)

    def vector(self, text: str) -> np.ndarray:
        ids = self._tokenizer.result().encode(text[:MAX_CHARACTERS], padding=None, truncation=self._truncation).ids
        inputs = {"tokens": self._tokens[ids].astype(np.float32)[None], "positions": self._positions[None, : len(ids)]}
        total = self._session.run(None, inputs)[0][0].sum(axis=0)
        return total / np.linalg.norm(total)


def load_encoder(home: Home) -> Encoder:
    folder = converted_folder(home)
    try:
        return _load(folder)
    except Exception as error:  # ONNX Runtime's errors have no base class of their own
        raise VedetteError(f"The encoder cannot be loaded: {error}\nDelete {folder} to have it made again.") from None


def unload_encoder() -> None:
    _load.cache_clear()
    with suppress(AttributeError):  # only glibc has this, and only glibc keeps the tokeniser's 350 MB without it
        ctypes.CDLL(None).malloc_trim(0)


_load = cache(Encoder)
