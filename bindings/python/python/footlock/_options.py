"""Keywords as the library takes them, and its warnings as Python's."""
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._cycle import Cycle

File = str | os.PathLike[str]


class FootlockWarning(UserWarning):
    """Something that was guessed, left out or doubtful."""


def warn(messages: Iterable[str], about: object) -> None:
    for message in messages:
        warnings.warn(f"{about}: {message}", FootlockWarning, stacklevel=3)


def absolute(file: File) -> Path:
    """A worker process may have another working folder."""
    return Path(file).absolute()


def _plain(name: str, value: Any) -> str | dict[str, bytes]:
    """The value as the command line would have it. Contacts may also be arrays."""
    if name == "contacts" and isinstance(value, Mapping):
        return {part: np.asarray(down, dtype=bool).tobytes() for part, down in value.items()}
    if name in ("character", "preset", "contacts", "body_model"):
        return str(absolute(value))
    if name == "frames" or (name == "cycle" and isinstance(value, tuple | list)):
        first, last = value.frames if isinstance(value, Cycle) else value
        if not 0 <= first <= last:
            raise ValueError(f"{name}: expected the first and the last frame, counted from 0")
        return f"{int(first)}..{int(last)}"
    return str(bool(value) if name in ("in_place", "root_motion", "mirror") else value)


def merged(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """`earlier` with `later` laid over it, as values that pickle. None gives an option its default back."""
    changed = {name.replace(".", "_"): value for name, value in later.items()}
    kept = {name: value for name, value in earlier.items() if name not in changed}
    return kept | {name: _plain(name, value) for name, value in changed.items() if value is not None}


def choices(options: Mapping[str, Any]) -> dict[str, Any]:
    arrays = options.get("contacts")
    typed = [(name, value) for name, value in options.items() if isinstance(value, str)]
    return {"options": typed, "contacts": None if isinstance(arrays, str) else arrays}
