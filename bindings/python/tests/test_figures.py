"""Each published figure, worked out in NumPy from its definition, on SMPL's joints."""
from pathlib import Path
from typing import Any

import footlock
import numpy as np
import pytest
from numpy.typing import NDArray

Floats = NDArray[Any]
ANKLES, TOES, PLAN = [7, 8], [10, 11], [0, 2]


def stroll(fps: int) -> Floats:
    """Four seconds of a crude walk, whose feet scrape and slide."""
    time = np.arange(4 * fps) / fps
    poses, swing = np.zeros((len(time), 22, 3)), np.sin(2 * np.pi * time)
    poses[:, 1, 0], poses[:, 2, 0] = 0.3 * swing - 0.2, -0.3 * swing - 0.2
    poses[:, 4, 0], poses[:, 5, 0] = 0.4 + 0.3 * np.sin(2 * np.pi * time - 1), 0.4 - 0.3 * np.sin(2 * np.pi * time - 1)
    trans = np.stack([0.02 * swing, 1.14 + 0.02 * np.sin(4 * np.pi * time), 0.2 * time**1.7], axis=1)
    return footlock.from_arrays({"poses": poses, "trans": trans}, fps=fps).motion().positions().astype(float)


def skating_ratio(joints: Floats, fps: int) -> Any:
    speed = np.linalg.norm(np.diff(joints[:, TOES][..., PLAN], axis=0), axis=-1) * fps
    mean = np.stack([np.convolve(toe, np.ones(5) / 5, "same") for toe in speed.T], axis=1)
    low = joints[:, TOES, 1] < 0.05
    return 100 * (low[1:] & low[:-1] & (speed > 0.5) & (mean > 0.5)).any(axis=1).mean()


def weighted_skate(joints: Floats, fps: int) -> Any:
    speed = np.linalg.norm(np.diff(joints[:, TOES][..., PLAN], axis=0), axis=-1) * fps
    height = joints[:, TOES, 1] - np.percentile(joints[:, TOES, 1], 5, axis=0)
    return 100 * (speed * (2 - 2 ** np.clip(height[:-1] / 0.025, 0, 1))).mean()


def pfc(joints: Floats, fps: int) -> Any:
    push = np.linalg.norm(np.maximum(np.diff(joints[:, 0], 2, axis=0), [-np.inf, 0, -np.inf]), axis=1)
    step = np.linalg.norm(np.diff(joints[1:, :, PLAN], axis=0), axis=-1)
    return 1e4 * (push / push.max() * np.minimum(step[:, ANKLES], step[:, TOES]).prod(axis=1)).mean()


def jerk(joints: Floats, fps: int) -> Any:
    stride = max(round(fps / 30), 1)
    return np.linalg.norm(np.diff(joints[::stride], 3, axis=0), axis=-1).mean() * (fps / stride) ** 3


@pytest.mark.parametrize(("figure", "fps"), [(skating_ratio, 20), (weighted_skate, 20), (weighted_skate, 60), (pfc, 30), (jerk, 20), (jerk, 120)])
def test_a_figure_is_what_its_definition_gives_before_and_after_a_fix(figure: Any, fps: int) -> None:
    joints = stroll(fps)
    clip = footlock.from_arrays(joints, fps=fps, loop="off")
    assert figure(joints, fps) > 0
    assert clip.check()[figure.__name__] == pytest.approx(figure(joints, fps), rel=5e-3)
    fixed = clip.fix()
    assert fixed.report[figure.__name__] == pytest.approx(figure(fixed.arrays(), fps), rel=5e-3, abs=1e-3)


def test_the_citation_has_the_package_s_version() -> None:
    assert f"\nversion: {footlock.__version__}\n" in (Path(__file__).parents[3] / "CITATION.cff").read_text()
