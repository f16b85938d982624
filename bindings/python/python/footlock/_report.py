"""What was measured of a clip."""
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self


class Flaw(NamedTuple):
    """A stretch of frames that looks wrong. Both ends are included."""

    kind: str
    foot: str | None
    start_frame: int
    end_frame: int
    size: float
    unit: str


class Question(NamedTuple):
    """Motion with two readings, which is kept as it came until `keyword` is given one of `answers`."""

    kind: str
    frames: tuple[int, int]
    text: str
    keyword: str
    answers: dict[str, str]
    """What each answer means. The first keeps the motion."""


@dataclass(frozen=True)
class Report(Mapping[str, float | None]):
    """The figures of a clip or of its fix, under the keys of `footlock check --json`.

    `report["sole_slide"]` is in cm/s and `report["sole_slip"]` in cm. A figure that cannot be measured is None, never zero.
    """

    name: str
    """The clip's name."""
    verdict: str
    """What the figures and flaws add up to: good, flawed, poor or unmeasured."""
    figures: dict[str, float | None]
    flaws: tuple[Flaw, ...]
    """Worst first."""
    repairs: tuple[str, ...]
    """What a fix mended before it held the feet, in sentences."""
    questions: tuple[Question, ...] = ()
    """What only a person can decide. A clip that has one is not good."""

    @classmethod
    def _of(cls, row: dict[str, Any]) -> Self:
        flaws = tuple(Flaw(*flaw) for flaw in row["flaws"])
        questions = tuple(
            Question(kind, (first, last), text, setting.replace(".", "_"), dict(answers))
            for kind, (first, last), text, setting, answers in row["questions"]
        )
        return cls(row["name"], row["verdict"], dict(row["figures"]), flaws, tuple(row["repairs"]), questions)

    def __getitem__(self, key: str) -> float | None:
        return self.figures[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.figures)

    def __len__(self) -> int:
        return len(self.figures)
