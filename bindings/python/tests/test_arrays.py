"""Arrays in and out, with no file."""
from pathlib import Path
from typing import Any

import footlock
import numpy as np
import pytest
from conftest import CORPUS, command, needs_corpus, slide


def smpl_stand() -> dict[str, Any]:
    """Stands with bent knees while it glides at 10 cm/s."""
    poses = np.zeros((60, 24, 3))
    poses[:, [1, 2], 0], poses[:, [4, 5], 0], poses[:, [7, 8], 0] = -0.3, 0.6, -0.3
    trans = np.outer(np.arange(60) / 30, [0.0, 0.0, 0.1]).astype(np.float32)
    return {"poses": poses.reshape(60, 72), "trans": trans, "betas": np.arange(10), "gender": np.array("neutral"), "fps": np.array(30)}


def test_smpl_parameters_come_back_in_their_own_layout_as_the_command_line_writes_them(tmp_path: Path) -> None:
    given = smpl_stand()
    with pytest.warns(footlock.FootlockWarning, match="proportions are approximate"):
        clip = footlock.from_arrays(given)
    fixed = clip.fix().arrays()
    assert {key: (it.shape, it.dtype) for key, it in fixed.items()} == {key: (it.shape, it.dtype) for key, it in given.items()}
    assert slide(footlock.from_arrays(fixed).check()) < 0.1 * slide(clip.check())
    np.testing.assert_equal(given, smpl_stand())
    np.savez(tmp_path / "in.npz", **given)
    command("fix", tmp_path / "in.npz", "-o", tmp_path / "out.npz")
    np.testing.assert_equal(fixed, dict(np.load(tmp_path / "out.npz")))


def test_positions_come_back_as_positions() -> None:
    positions = footlock.from_arrays(smpl_stand()).motion().positions()[:, :22]
    fixed = footlock.from_arrays(positions, fps=30).fix()
    assert np.ptp(fixed.arrays()[:, 10, 2]) < 0.05 * np.ptp(positions[:, 10, 2])
    np.testing.assert_allclose(fixed.motion().positions(), fixed.arrays(), atol=1e-5)


@needs_corpus
def test_several_takes_keep_their_axes() -> None:
    takes = np.load(CORPUS / "arrays" / "omnicontrol_joints.npy").reshape(2, 98, 22, 3).transpose(0, 2, 3, 1)
    fixed = footlock.from_arrays({"motion": takes}, fps=20).fix()
    assert (len(fixed.reports), fixed.arrays()["motion"].shape) == (2, takes.shape)


def test_local_rotations_with_a_skeleton_are_fixed_as_their_file_is(walk: Path, tmp_path: Path) -> None:
    motion = footlock.open(walk).motion()
    skeleton = footlock.Skeleton(motion.skeleton.names, np.array(motion.skeleton.parents), motion.skeleton.offsets)
    clip = footlock.from_rotations(skeleton, 1.1 * motion.rotations.astype(float), motion.translations[:, 0], motion.fps)
    np.testing.assert_allclose(clip.motion().positions(), motion.positions(), atol=1e-4)
    np.testing.assert_allclose(clip.fix().motion().positions(), footlock.open(walk).fix().motion().positions(), atol=2e-3)
    clip.fix().save(tmp_path / "made.fbx")
    assert slide(footlock.open(tmp_path / "made.fbx").check()) < 1.5
    with pytest.raises(ValueError, match="use motion"):
        clip.fix().arrays()


def test_a_clip_keeps_the_numbers_that_it_was_given(walk: Path) -> None:
    motion = footlock.open(walk).motion()
    clip, before = footlock.from_motion(motion), motion.positions()
    motion.translations[:] = 0
    np.testing.assert_array_equal(clip.using(fps=25).motion().positions(), before)


def test_bad_arrays_are_refused_by_name(walk: Path) -> None:
    with pytest.raises(ValueError, match=r"weights.*4, 5"):
        footlock.from_arrays({"weights": np.zeros((4, 5))})
    with pytest.raises(ValueError, match=r"Python objects.*model"):
        footlock.from_arrays({"model": object()})
    motion = footlock.open(walk).motion()
    with pytest.raises(ValueError, match="rotations has the shape"):
        footlock.Motion(motion.skeleton, 30, motion.rotations[..., :3])
    with pytest.raises(ValueError, match="at least one frame"):
        footlock.from_motion(footlock.Motion(motion.skeleton, 30, motion.rotations[:0]))
    with pytest.raises(ValueError, match="frame rate"):
        footlock.from_motion(footlock.Motion(motion.skeleton, 0, motion.rotations))
    for bad in (np.nan, 0.0):
        motion.rotations[7, 2] = bad
        with pytest.raises(ValueError, match=f'on frame 7, "{motion.skeleton.names[2]}"'):
            footlock.from_motion(motion)
    motion.skeleton.parents[1] = 5
    with pytest.raises(ValueError, match="after its parent"):
        motion.positions()


def test_a_question_is_answered_by_its_keyword(walk: Path) -> None:
    motion = footlock.open(walk).motion()
    motion.rotations[:] = motion.rotations[-1]
    motion.translations[:] = motion.translations[-1]
    motion.translations[:, 0, 0] += 0.02 * motion.translations[0, 0, 1] * np.arange(len(motion.rotations))
    clip = footlock.from_motion(motion)
    (question,) = clip.check().questions
    assert (question.kind, question.keyword, list(question.answers)) == ("glide", "answer_glide", ["keep", "mend"])
    kept, mended = clip.fix().report, clip.fix(answer_glide="mend").report
    assert kept.questions == (question,) and not mended.questions
    assert (kept["pose_change"] or 0) < 5
    assert (mended["pose_change"] or 0) > 100
