"""Where a clip comes from. Each of these pickles, and can be read again in another process."""
import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class OnDisk:
    name: Path

    def read(self, fps: float | None) -> _native.Document:
        return _native.Document.open(self.name, fps)


@dataclass(frozen=True)
class InArrays:
    """Arrays in NumPy's own format, so that they are recognised just as a file of them is."""

    name: str
    data: bytes

    @classmethod
    def of(cls, arrays: ArrayLike | Mapping[str, Any]) -> Self:
        packed = io.BytesIO()
        if not isinstance(arrays, Mapping):
            np.save(packed, np.asarray(arrays), allow_pickle=False)
            return cls("arrays.npy", packed.getvalue())
        plain: dict[str, Any] = {key: np.asarray(value) for key, value in arrays.items()}
        if objects := [key for key, value in plain.items() if value.dtype.hasobject]:
            raise ValueError(f"these hold Python objects, not numbers or text: {', '.join(objects)}")
        np.savez(packed, **plain)
        return cls("arrays.npz", packed.getvalue())

    def read(self, fps: float | None) -> _native.Document:
        return _native.Document.from_bytes(self.name, self.data)


@dataclass(frozen=True)
class InMotion:
    name: str
    row: dict[str, Any]

    def read(self, fps: float | None) -> _native.Document:
        return _native.Document.from_motion(self.row)


Source = OnDisk | InArrays | InMotion


def unpacked(data: bytes) -> NDArray[Any] | Arrays:
    loaded = np.load(io.BytesIO(data), allow_pickle=False)
    return loaded if isinstance(loaded, np.ndarray) else dict(loaded)
