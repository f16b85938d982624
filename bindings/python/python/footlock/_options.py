"""Keywords as the library takes them, and its warnings as Python's."""
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

File = str | os.PathLike[str]


class FootlockWarning(UserWarning):
    """Something that was guessed, left out or doubtful."""


def warn(messages: Iterable[str], about: object) -> None:
    for message in messages:
        warnings.warn(f"{about}: {message}", FootlockWarning, stacklevel=3)


def absolute(file: File) -> Path:
    """A worker process may have another working folder."""
    return Path(file).absolute()


def _contacts(given: File | Mapping[str, Any]) -> Path | dict[str, bytes]:
    if isinstance(given, Mapping):
        return {name: np.asarray(down, dtype=bool).tobytes() for name, down in given.items()}
    return absolute(given)


def _frames(given: Iterable[int]) -> tuple[int, int]:
    first, last = given
    if not 0 <= first <= last:
        raise ValueError("frames: expected the first and the last frame, counted from 0")
    return int(first), int(last)


# Every keyword that is not a setting, with what makes its value plain.
_FLAGS: dict[str, Callable[[Any], object]] = {
    "clip": str,
    "actor": str,
    "method": str,
    "character": absolute,
    "preset": absolute,
    "fps": float,
    "unit": float,
    "up": str,
    "floor": float,
    "ground": str,
    "contacts": _contacts,
    "in_place": bool,
    "frames": _frames,
    "resample": float,
    "contacts_as": str,
}


def merged(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """`earlier` with `later` laid over it, as values that pickle. None gives an option its default back."""
    changed = {name.replace(".", "_"): value for name, value in later.items()}
    kept = {name: value for name, value in earlier.items() if name not in changed}
    return kept | {name: _FLAGS.get(name, str)(value) for name, value in changed.items() if value is not None}


def choices(options: Mapping[str, Any]) -> dict[str, Any]:
    settings = [(name, value) for name, value in options.items() if name not in _FLAGS]
    return {name: options.get(name) for name in _FLAGS} | {"settings": settings}
