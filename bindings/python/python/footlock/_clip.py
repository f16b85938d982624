"""Opening, checking and fixing."""
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._cycle import Cycle
from ._lazy import lazy
from ._motion import Floats, Motion, Skeleton, shaped
from ._options import File, absolute, choices, merged, warn
from ._report import Report
from ._sources import InArrays, InMotion, OnDisk, Source, unpacked

Contacts = dict[str, NDArray[np.bool_]]
_Item = TypeVar("_Item")


def _contacts(flags: dict[str, bytes]) -> Contacts:
    return {name: np.frombuffer(down, dtype=bool).copy() for name, down in flags.items()}


class Leg(NamedTuple):
    """A leg's own name, such as `left`, and those of its joints."""

    name: str
    hip: str
    knee: str
    ankle: str
    toe: str | None


class Clip:
    """Motion and the options chosen for it. It never changes, and is made by `open` or a `from_` function.

    It stands for all of a file's clips until one is chosen. `fix` takes them all, and the other calls need one.
    A clip of a file pickles as its path and options, and any other with its numbers.
    """

    def __init__(self, source: Source, options: dict[str, Any], earlier: "Clip | None" = None) -> None:
        self._source, self._options = source, options
        if earlier and earlier._options.get("fps") == options.get("fps"):
            self._document = earlier._document
        warn((message for message in self.warnings if not earlier or message not in earlier.warnings), source.name)

    @lazy
    def _document(self) -> _native.Document:
        fps = self._options.get("fps")
        return self._source.read(None if fps is None else float(fps))

    @lazy
    def _pipeline(self) -> _native.Pipeline:
        return _native.Pipeline(self._document, choices(self._options))

    def __getstate__(self) -> dict[str, Any]:
        return {"_source": self._source, "_options": self._options}

    def __repr__(self) -> str:
        return f"<footlock.Clip {self._source.name}: {', '.join(self.names)}>"

    @property
    def names(self) -> list[str]:
        """The name of each clip that it stands for."""
        return self._pipeline.names()

    @property
    def pelvis(self) -> str | None:
        """The joint that carries the legs."""
        return self._pipeline.rig()[0]

    @property
    def legs(self) -> list[Leg]:
        """The legs that were found, or named in a preset."""
        return [Leg(*row) for row in self._pipeline.rig()[1]]

    @property
    def warnings(self) -> list[str]:
        """What was guessed, left out or doubtful. Each was also given as a `FootlockWarning`."""
        return self._pipeline.warnings

    @property
    def settings(self) -> dict[str, float]:
        """Every setting in force, in real metres for this rig. A switch is 0 or 1, and a choice its word's index."""
        return self._pipeline.settings()

    def using(self, **options: Any) -> "Clip":
        """The same motion with more options. None gives an option its default back.

        These are the command line's flags: `clip`, `actor`, `method`, `character`, `speed`, `preset`, `body_model`, `fps`, `unit`, `up`, `floor`, `hold`, `loop`, `root`, `root_scale`, `ground`, `in_place` (True or False), and
        `contacts` (a file, or arrays as `contacts` gives them). `cycle` is "best", a gait, an index, `(first, last)`
        or one of `cycles`, and `mirror=True` swaps sides. `frames=(first, last)`, `resample`, `contacts_as`, `root_bone`
        and `name` shape what `Fixed.save` writes.

        Any other keyword is a setting, with `_` for its dot: `runtime_blend_in=0.1`.
        """
        return Clip(self._source, merged(self._options, options), self) if options else self

    def split(self) -> list["Clip"]:
        """One for each clip that it stands for and, with `actor="all"`, for each character."""
        actors = [self.using(actor=name) for name in self._pipeline.actors()] or [self]
        return [actor._only(name) for actor in actors for name in actor.names]

    def _only(self, name: str) -> "Clip":
        """As `using(clip=name)`, but it shares the rig, which is measured on every clip of a file."""
        if self._options.keys() & {"cycle", "mirror", "contacts"}:
            return self.using(clip=name)
        clip = object.__new__(Clip)
        clip._source, clip._options = self._source, merged(self._options, {"clip": name})
        clip._document, clip._pipeline = self._document, self._pipeline.only(name)
        return clip

    def retarget(self, character: File, **options: Any) -> "Clip":
        """The motion on the character in another file. Saving its fix writes that file with the clip added."""
        return self.using(character=character, **options)

    def check(self, **options: Any) -> Report:
        """How much it slides as it is."""
        return Report._of(self.using(**options)._pipeline.check())

    def contacts(self, **options: Any) -> Contacts:
        """Whether each part is down on each frame, under names like `left_heel`. Hands and knees are there if they rest."""
        return _contacts(self.using(**options)._pipeline.contacts())

    def confidence(self, **options: Any) -> dict[str, Floats]:
        """How sure the detector is of each of `contacts` on each frame, from 0 to 1. Given contacts are 0 or 1."""
        curves = self.using(**options)._pipeline.confidence()
        return {name: np.frombuffer(curve, dtype=np.float32).copy() for name, curve in curves.items()}

    def cycles(self, **options: Any) -> list[Cycle]:
        """The walks, runs and idles in it that would make loops, best first. With none, the error says what came nearest."""
        return [Cycle(*row) for row in self.using(**options)._pipeline.cycles()]

    def motion(self, **options: Any) -> Motion:
        """Its poses before any fix."""
        return Motion._of(self.using(**options)._pipeline.motion())

    def fix(self, **options: Any) -> "Fixed":
        """Plants its feet."""
        return Fixed(self.using(**options))


class Fixed:
    """The fix of a `Clip`.

    It pickles with its reports, motions, contacts and arrays. Only `save` then needs the source, which it solves again.
    """

    def __init__(self, clip: Clip) -> None:
        self._clip = clip
        self.reports: list[Report] = [Report._of(row) for row in self._solved.reports()]
        """The figures of each fixed clip."""

    @lazy
    def _solved(self) -> _native.Fixed:
        return self._clip._pipeline.fix()

    @lazy
    def motions(self) -> list[Motion]:
        """The poses of each fixed clip."""
        return [Motion._of(row) for row in self._solved.motions()]

    @lazy
    def _flags(self) -> list[dict[str, bytes]]:
        return self._solved.contacts()

    @lazy
    def _patched(self) -> tuple[bytes, list[str]] | None:
        options = self._clip._options
        keeps_layout = isinstance(self._clip._source, InArrays) and not options.keys() & {"character", "speed", "speed_wanted", "cycle"}
        return self._solved.patched() if keeps_layout else None

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("_clip", "reports", "motions", "_flags", "_patched")}

    def __repr__(self) -> str:
        return f"<footlock.Fixed {', '.join(f'{report.name}: {report.verdict}' for report in self.reports)}>"

    def _only(self, items: Sequence[_Item]) -> _Item:
        if len(items) != 1:
            raise ValueError(f"{len(items)} clips were fixed; choose one with clip=, or use `reports` and `motions`")
        return items[0]

    @property
    def report(self) -> Report:
        """The figures of the one fixed clip, with its damage to the pose."""
        return self._only(self.reports)

    def motion(self) -> Motion:
        """The poses of the one fixed clip."""
        return self._only(self.motions)

    def contacts(self) -> Contacts:
        """What was held on each of its frames, as in `Clip.contacts`."""
        return _contacts(self._only(self._flags))

    def arrays(self) -> Any:
        """What was given to `from_arrays`, with the same keys, shapes and types, and the fix in its numbers."""
        if self._patched is None:
            raise ValueError("only a clip of from_arrays, whole, on its own body and at its own speed, has a layout to keep; use motion()")
        data, warnings = self._patched
        warn(warnings, self._clip._source.name)
        return unpacked(data)

    def save(self, path: File, *, overwrite: bool = False) -> None:
        """Writes a file in the format that its extension names. It is read back and compared before it is kept."""
        warn(self._solved.save(Path(path), overwrite), path)


def open(path: File, **options: Any) -> Clip:
    """Reads a BVH, glTF, GLB, VRM, FBX, `.npy`, `.npz` or `.smpl` file. `Clip.using` lists the options."""
    return Clip(OnDisk(absolute(path)), merged({}, options))


def from_arrays(arrays: ArrayLike | Mapping[str, Any], **options: Any) -> Clip:
    """Takes joint positions (frames, joints, 3), or a dictionary with the keys of any NumPy file that footlock reads.

    Those include SMPL's `poses` and `trans`. Give `fps` unless the dictionary has it.
    """
    return Clip(InArrays.of(arrays), merged({}, options))


def from_motion(motion: Motion, **options: Any) -> Clip:
    """Takes local poses of any skeleton."""
    return Clip(InMotion(motion.name, motion._row()), merged({}, options))


def from_rotations(skeleton: Skeleton, rotations: ArrayLike, root_positions: ArrayLike, fps: float, **options: Any) -> Clip:
    """Takes local quaternions (frames, joints, 4) as x, y, z, w, and the first joint's place (frames, 3)."""
    motion = Motion(skeleton, fps, rotations)
    motion.translations[:, 0] = shaped("root_positions", root_positions, len(motion.rotations), 3)
    return from_motion(motion, **options)
