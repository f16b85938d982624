"""Measure and remove foot sliding in skeletal animation.

    clip = footlock.open("walk.bvh")
    clip.check()["sole_slide"]
    clip.fix().save("walk_fixed.fbx")

Every call that takes `**options` takes the command line's flags and any setting as keywords; see `Clip.using`.
"""
from ._batch import check_all, fix_all
from ._clip import (
    Clip,
    Contacts,
    Fixed,
    Leg,
    from_arrays,
    from_motion,
    from_rotations,
    open,
)
from ._cycle import Cycle
from ._motion import Floats, Motion, Skeleton
from ._native import VERSION
from ._options import FootlockWarning
from ._report import Flaw, Question, Report

__version__ = VERSION
__all__ = [
    "Clip",
    "Contacts",
    "Cycle",
    "Fixed",
    "Flaw",
    "Floats",
    "FootlockWarning",
    "Leg",
    "Motion",
    "Question",
    "Report",
    "Skeleton",
    "check_all",
    "fix_all",
    "from_arrays",
    "from_motion",
    "from_rotations",
    "open",
]
