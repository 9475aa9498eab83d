"""Where the encoder comes from: one download, or the user's folder. Either is converted once, into the user's cache."""

import hashlib
import json
import logging
import os
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from pipeline.errors import UsageError, VedetteError
from pipeline.home import Home
from pipeline.store.prepared import DIMENSIONS

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
FINGERPRINT = "cb8206829fd5"  # of that revision
FILES = ("config.json", "tokenizer.json", "model.safetensors")
FORMAT = 3  # raise it with any change to the graph or to what is encoded: `prepare` then redoes the archive's vectors

log = logging.getLogger(__name__)


def encoder_name(home: Home) -> str:
    """Equal names give equal vectors, wherever the files lie."""
    folder = _users_folder(home)
    return f"{fingerprint(folder) if folder else FINGERPRINT}-{FORMAT}"


def converted_folder(home: Home) -> Path:
    target = user_cache_path("vedette") / f"encoder-{encoder_name(home)}"
    if not target.is_dir():
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(target.parent / "encoder.lock"):
                if not target.is_dir():
                    _convert(_users_folder(home) or download(), target)
        except OSError as error:
            raise VedetteError(
                f"Cannot write the encoder to {target.parent}: {error.strerror or error}. "
                "Make room there, or set XDG_CACHE_HOME to another folder."
            ) from None
    return target


def fingerprint(folder: Path) -> str:
    """Of samples from all over the files: reading half a gigabyte would slow every run."""
    digest = hashlib.blake2b(digest_size=6)
    for name in FILES[1:]:
        with (folder / name).open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            for step in range(128):
                file.seek(size * step // 128)
                digest.update(file.read(1024))
    return digest.hexdigest()


def _users_folder(home: Home) -> Path | None:
    if not home.settings.model.encoder:
        return None
    folder = home.path / home.settings.model.encoder.expanduser()
    if missing := [name for name in FILES if not os.access(folder / name, os.R_OK)]:
        raise UsageError(
            f"model.encoder: {folder} has no readable {', '.join(missing)}. "
            f"Copy them from https://huggingface.co/{MODEL}, or leave the key out to have them downloaded."
        )
    return folder


def download() -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    log.info("Fetching the encoder (480 MB, only this once)")
    try:
        paths = [hf_hub_download(MODEL, name, revision=REVISION) for name in FILES]
    except Exception as error:  # the hub's client lets the errors of several libraries through
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise VedetteError(
            f"The encoder could not be downloaded: {cause}\n"
            "What was collected is kept. Do one of these, and run the command again:\n"
            "  - let this machine reach huggingface.co (HTTPS_PROXY and HF_ENDPOINT are honoured);\n"
            f"  - copy {', '.join(FILES)} from https://huggingface.co/{MODEL} "
            'into a folder, and set encoder = "FOLDER" under [model];\n'
            "  - set meaning = false under [model], to rank by keywords alone."
        ) from None
    return Path(paths[0]).parent


def _convert(source: Path, target: Path) -> None:
    from safetensors import SafetensorError
    from tokenizers import Tokenizer

    from pipeline.meaning.graph import convert

    for abandoned in target.parent.glob("converting-*"):
        shutil.rmtree(abandoned)
    with tempfile.TemporaryDirectory(prefix="converting-", dir=target.parent) as scratch:
        (draft := Path(scratch) / "encoder").mkdir()
        try:
            config = json.loads((source / "config.json").read_bytes())
            if (config["model_type"], config["hidden_size"]) != ("bert", DIMENSIONS):
                raise ValueError(f"it is not a BERT model with {DIMENSIONS} dimensions")
            Tokenizer.from_file(source / "tokenizer.json").compile()
            convert(source, draft)
        except (ValueError, KeyError, TypeError, SafetensorError) as error:
            raise UsageError(
                f"The encoder in {source} cannot be used: {error}. Copy its files afresh from "
                f"https://huggingface.co/{MODEL}."
            ) from None
        shutil.copyfile(source / "tokenizer.json", draft / "tokenizer.json")
        draft.rename(target)  # whole or not at all
