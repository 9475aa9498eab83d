"""Models as plain data: NumPy arrays and JSON in one archive, never pickles."""

import io
import json
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def dump(value: Any) -> bytes:
    """For a dataclass of arrays, JSON values and more such dataclasses."""
    flat = _flatten(value, "")
    arrays: dict[str, Any] = {name: part for name, part in flat.items() if isinstance(part, np.ndarray)}
    plain = json.dumps({name: part for name, part in flat.items() if name not in arrays})
    file = io.BytesIO()
    np.savez(file, json=np.frombuffer(plain.encode(), np.uint8), **arrays)
    return file.getvalue()


def load(kind: type[T], data: bytes) -> T:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return _assemble(kind, json.loads(archive["json"].tobytes()) | dict(archive), "")


def _flatten(value: Any, prefix: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for part in fields(value):
        inner, name = getattr(value, part.name), prefix + part.name
        flat |= _flatten(inner, f"{name}.") if is_dataclass(inner) else {name: inner}
    return flat


def _assemble(kind: Any, flat: dict[str, Any], prefix: str) -> Any:
    named = ((part.type, prefix + part.name) for part in fields(kind))
    return kind(*(_assemble(inner, flat, f"{name}.") if is_dataclass(inner) else flat[name] for inner, name in named))
