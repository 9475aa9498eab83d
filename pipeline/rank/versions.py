"""Which model is in use. Light to import: `status` asks."""

import hashlib
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.store import models, state

FORMAT = 1  # raise it when stored models can no longer be read: they are then trained anew


@dataclass
class ModelStatus:
    version: int | None
    trained: bool  # from labels, and not from the interests alone
    labels: int
    pinned: bool
    note: str


def encoder_in_use(home: Home) -> str | None:
    if not home.settings.model.meaning or home.settings.model.recipe == "classic":
        return None
    from pipeline.meaning.files import encoder_name

    return encoder_name(home)


def settings_hash(home: Home, connection: Connection) -> str:
    """Changes with whatever a model was trained under, but for the items and labels.

    New competitors or a new encoder count from when `prepare` has applied them, which may be after a night's training.
    """
    settings = home.settings
    values = (
        FORMAT,
        settings.interests,
        settings.model.model_dump(exclude={"encoder"}),
        models.prepared_with(connection),
    )
    return hashlib.blake2b(repr(values).encode(), digest_size=8).hexdigest()


def can_read(home: Home, model: Row) -> bool:
    """Whether the items' vectors are the kind that the model learned on."""
    if model.encoder is None or not home.settings.model.meaning:
        return model.encoder is None
    from pipeline.meaning.files import encoder_name

    return model.encoder == encoder_name(home)


def pinned_model(home: Home, connection: Connection) -> Row | None:
    version = state.get(connection, models.PINNED)
    model = models.get(connection, version) if version else None
    return model if model and can_read(home, model) else None


def current_model(home: Home, connection: Connection) -> Row | None:
    return pinned_model(home, connection) or models.newest(connection, accepted=True)


def model_status(home: Home) -> ModelStatus:
    with home.db.read() as connection:
        model, newest = current_model(home, connection), models.newest(connection)
        pin = state.get(connection, models.PINNED)
    if not model or not newest:
        return ModelStatus(None, False, 0, False, "No model yet: the first run ranks by your interests.")
    if model.trained:
        notes = [f"Model {model.version} has learned from {model.labels:,} label{'s' * (model.labels != 1)}."]
    else:
        by = "your interests" if model.encoder else "the words of your interests"
        notes = [f"{'Too few labels' if model.labels else 'No labels'} yet: ranking by {by}."]
    if pin == model.version:
        notes.append("It is pinned until `vedette model use latest`.")
    elif pin:
        notes.append(f"The pinned model {pin} is set aside: it needs vectors that the settings no longer give.")
    elif not newest.accepted:
        notes.append(f"It was kept, because model {newest.version} did clearly worse on the newest labels.")
    return ModelStatus(model.version, model.trained, model.labels, pin == model.version, " ".join(notes))


def list_models(home: Home) -> list[dict[str, Any]]:
    """Newest first. A model's `state` is in use, pinned, kept, refused or expired."""
    with home.db.read() as connection:
        current, pinned = current_model(home, connection), pinned_model(home, connection)
        usable, rows = models.usable_versions(connection), models.versions(connection)

    def state_of(model: Row) -> str:
        if current and model.version == current.version:
            return "pinned" if pinned else "in use"
        return "expired" if model.version not in usable else "kept" if model.accepted else "refused"

    shown = ("version", "created", "recipe", "trained", "labels")
    return [{name: getattr(row, name) for name in shown} | {"state": state_of(row)} | row.figures for row in rows]


def describe_model(home: Home, version: int | None) -> dict[str, Any]:
    """That version, or the one in use."""
    for model in list_models(home):
        if model["version"] == version or (version is None and model["state"] in ("in use", "pinned")):
            return model
    if version is None:
        raise UsageError("There is no model yet. Run `vedette train`.")
    raise UsageError(f"There is no model {version}. `vedette model list` shows the versions.")


def pin_model(home: Home, version: int | None) -> None:
    """Keeps this version in use whatever is trained later. None releases it."""
    with home.db.lock("training"):
        if version is not None and describe_model(home, version)["state"] == "expired":
            raise UsageError(f"Model {version} has expired: only its figures are kept.")
        with home.db.write() as connection:
            if version is not None and (model := models.get(connection, version)) and not can_read(home, model):
                raise UsageError(f"Model {version} needs vectors that [model] meaning and encoder no longer give.")
            state.put(connection, models.PINNED, version)
