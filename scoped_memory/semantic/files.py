"""The files of a local model, and whether they are still the ones that were set up."""

from hashlib import file_digest, sha256
from pathlib import Path

from scoped_memory.semantic.settings import Model, ModelError

TOKENIZER_FILE = "tokenizer.json"
ONNX_FILES = ("onnx/model.onnx", "model.onnx")


def paths_of(model: Model) -> tuple[Path, Path]:
    """The network and the tokenizer."""
    return Path(model.folder, model.file), Path(model.folder, TOKENIZER_FILE)


def stamp_of(model: Model) -> str:
    try:
        states = [path.stat() for path in paths_of(model)]
    except OSError as error:
        raise _unreadable(model, error) from None
    return " ".join(f"{state.st_size}:{state.st_mtime_ns}" for state in states)


def digest_of(model: Model) -> str:
    whole = sha256()
    try:
        for path in paths_of(model):
            with path.open("rb") as file:
                whole.update(file_digest(file, "sha256").digest())
    except OSError as error:
        raise _unreadable(model, error) from None
    return whole.hexdigest()


def require_unchanged(model: Model) -> None:
    if digest_of(model) != model.sha256:
        raise ModelError(
            f"The files of the model {model.name} in {model.folder} are damaged or were replaced."
            " Run `scoped-memory models pull` for it again."
        )


def _unreadable(model: Model, error: OSError) -> ModelError:
    return ModelError(
        f"Cannot read {error.filename} of the model {model.name}: {error.strerror}."
        " Run `scoped-memory models pull` for it again."
    )
