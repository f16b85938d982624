"""A skeleton and its poses as arrays."""
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Floats = NDArray[np.float32]
_NO_ROTATION = (0.0, 0.0, 0.0, 1.0)


def shaped(name: str, values: ArrayLike, *shape: int | None) -> Floats:
    """A copy of `values`, which must have this shape. None is any number of frames."""
    array = np.array(values, dtype=np.float32)
    if array.ndim != len(shape) or any(wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True)):
        raise ValueError(f"{name} has the shape {array.shape}, and needs {str(shape).replace('None', 'frames')}")
    return array


def _packed(translations: Floats, rotations: Floats, scales: Floats) -> bytes:
    return np.concatenate([translations, rotations, scales], axis=-1, dtype=np.float32).tobytes()


def _unpacked(data: bytes, *shape: int) -> list[Floats]:
    return np.split(np.frombuffer(data, dtype=np.float32).reshape(*shape, 10), [3, 7], axis=-1)


@dataclass(init=False, eq=False)
class Skeleton:
    """J joints, with each parent before its children."""

    names: list[str]
    parents: list[int]
    """Each joint's parent, or -1."""
    offsets: Floats
    """(J, 3): where each joint rests in its parent's space."""
    rotations: Floats
    """(J, 4): its rotation at rest, as x, y, z, w."""
    scales: Floats
    """(J, 3): its scale at rest."""
    can_translate: list[bool]
    """Whether a fix may move it on its parent. By default any joint may; it is the pelvis or the root that does."""

    def __init__(
        self,
        names: Sequence[str],
        parents: Sequence[int] | NDArray[np.integer[Any]],
        offsets: ArrayLike,
        rotations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        can_translate: Sequence[bool] | None = None,
    ) -> None:
        count = len(names)
        self.names = [str(name) for name in names]
        self.parents = shaped("parents", parents, count).astype(int).tolist()
        self.offsets = shaped("offsets", offsets, count, 3)
        self.rotations = shaped("rotations", [_NO_ROTATION] * count if rotations is None else rotations, count, 4)
        self.scales = shaped("scales", np.ones((count, 3)) if scales is None else scales, count, 3)
        movable = [True] * count if can_translate is None else can_translate
        self.can_translate = shaped("can_translate", movable, count).astype(bool).tolist()


@dataclass(init=False, eq=False)
class Motion:
    """T poses of a skeleton, each joint in its parent's space, in the units and axes of its source."""

    skeleton: Skeleton
    fps: float
    rotations: Floats
    """(T, J, 4), as x, y, z, w."""
    translations: Floats
    """(T, J, 3). By default each joint stays at its offset."""
    scales: Floats
    """(T, J, 3). By default each joint keeps its scale."""
    name: str
    unit: float | None
    """Metres to one unit, where that is known. Like a file's, it is overruled if it makes no sense."""
    up: Literal["y", "z"] | None
    """The up axis, where that is known to be one of these."""

    def __init__(
        self,
        skeleton: Skeleton,
        fps: float,
        rotations: ArrayLike,
        translations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        *,
        name: str = "motion",
        unit: float | None = None,
        up: Literal["y", "z"] | None = None,
    ) -> None:
        self.skeleton, self.fps, self.name, self.unit, self.up = skeleton, float(fps), name, unit, up
        self.rotations = shaped("rotations", rotations, None, len(skeleton.names), 4)
        shape = (*self.rotations.shape[:2], 3)
        at_rest = (np.broadcast_to(skeleton.offsets, shape), np.broadcast_to(skeleton.scales, shape))
        self.translations = shaped("translations", at_rest[0] if translations is None else translations, *shape)
        self.scales = shaped("scales", at_rest[1] if scales is None else scales, *shape)

    def positions(self) -> Floats:
        """(T, J, 3): where each joint is in the world."""
        return np.frombuffer(_native.world_positions(self._row()), dtype=np.float32).reshape(self.translations.shape).copy()

    @classmethod
    def _of(cls, row: dict[str, Any]) -> Self:
        count = len(row["names"])
        offsets, turns, sizes = _unpacked(row["rest"], count)
        skeleton = Skeleton(row["names"], row["parents"], offsets, turns, sizes, row["can_translate"])
        translations, rotations, scales = _unpacked(row["poses"], -1, count)
        return cls(skeleton, row["fps"], rotations, translations, scales, name=row["name"], unit=row["unit"], up=row["up"])

    def _row(self) -> dict[str, Any]:
        skeleton = self.skeleton
        return {
            "name": self.name,
            "fps": self.fps,
            "unit": self.unit,
            "up": self.up,
            "names": list(skeleton.names),
            "parents": list(skeleton.parents),
            "can_translate": list(skeleton.can_translate),
            "rest": _packed(skeleton.offsets, skeleton.rotations, skeleton.scales),
            "poses": _packed(self.translations, self.rotations, self.scales),
        }
