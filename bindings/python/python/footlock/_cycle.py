"""A stretch of a take that makes a loop."""
from typing import NamedTuple


class Cycle(NamedTuple):
    """One of `Clip.cycles`. Give it as `cycle=` to cut and close it."""

    frames: tuple[int, int]
    """Its first frame, and the one that repeats it."""
    gait: str
    """walk, run, sidestep, backward, hop, crawl or idle."""
    speed: float
    """In m/s."""
    direction: float
    """Degrees from the way that it faces to the way that it goes. Left is positive."""
    seam: float
    """The furthest that a joint is from its first place on the last frame, in cm."""
