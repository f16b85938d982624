"""The layouts of research data, each made from its public description and judged by kinematics written here."""
from pathlib import Path
from typing import Any

import footlock
import numpy as np
import pytest
from conftest import DEMO, command, slide
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation  # type: ignore[import-untyped]

Floats = NDArray[Any]
PARENTS = [-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19]
FRAMES = 150


def rest_of(size: float) -> Floats:
    still = footlock.from_arrays({"poses": np.full((3, 66), 1e-9)}).motion().positions()[0].astype(float)
    return np.asarray(still[0] + size * (still - still[0]))


def posed(poses: Floats, trans: Floats, rest: Floats) -> Floats:
    turns, places = [Rotation.from_rotvec(poses[:, :3])], [trans + rest[0]]
    for joint, parent in list(enumerate(PARENTS))[1:]:
        places.append(places[parent] + turns[parent].apply(rest[joint] - rest[parent]))
        turns.append(turns[parent] * Rotation.from_rotvec(poses[:, 3 * joint:3 * joint + 3]))
    return np.stack(places, axis=1)


def walk(size: float = 1.0, pace: float = 1.0) -> tuple[Floats, Floats]:
    """A walk along a slant, on flat feet that stand still if its root's `pace` is 1."""
    time, rest, poses = np.arange(FRAMES) / 30, rest_of(size), np.zeros((FRAMES, 22, 3))
    height = size * (0.72 + 0.01 * np.cos(4 * np.pi * time))
    for side in (0, 1):
        phase = (time + side / 2) % 1
        swing = np.clip((phase - 0.6) / 0.4, 0, 1)
        ahead, down = 0.7 * size * (0.3 - phase + swing**2 * (3 - 2 * swing)), height - 0.1 * np.sin(np.pi * swing) ** 2
        bones = rest[4 + side] - rest[1 + side], rest[7 + side] - rest[4 + side]
        (thigh, shin), reach = (np.hypot(*bone[1:]) for bone in bones), np.hypot(ahead, down)
        spread = [np.arccos((reach**2 + a**2 - b**2) / (2 * reach * a)) for a, b in ((thigh, shin), (shin, thigh))]
        upper, lower = (np.arctan2(bone[2], -bone[1]) - np.arctan2(ahead, down) - by for bone, by in zip(bones, (spread[0], -spread[1]), strict=True))
        poses[:, 1 + side, 0], poses[:, 4 + side, 0], poses[:, 7 + side, 0] = upper, lower - upper, -lower
    poses[:, 0, 1], poses[:, 16, 2], poses[:, 17, 2] = 0.6, -1.2, 1.2
    along = pace * 0.7 * size * time
    return poses.reshape(FRAMES, 66), np.stack([np.sin(0.6) * along, height + 0.23 + 0.17 * size, np.cos(0.6) * along], axis=1)


def true_slide(joints: Floats, fps: float = 30) -> float:
    return slide(footlock.from_arrays(joints, fps=fps).check())


def smpl(**more: Any) -> dict[str, Any]:
    poses, trans = walk(pace=1.25)
    return {"poses": poses, "trans": trans, "rest_joints": rest_of(1), "fps": 30} | more


def joints_of(arrays: Any, **options: Any) -> Floats:
    return footlock.from_arrays(arrays, **options).motion().positions()


def assert_reads_and_is_planted_in_place(given: Any, truth: Floats, **options: Any) -> Any:
    np.testing.assert_allclose(joints_of(given, **options)[:, :22], truth[:, :22], atol=2e-4)
    fixed = footlock.from_arrays(given, **options).fix().arrays()
    assert true_slide(joints_of(fixed, **options)[:, :22]) < 0.1 * true_slide(truth[:, :22])
    return fixed


SPELLINGS = {
    "xyzw": lambda it: it.as_quat(),
    "wxyz": lambda it: it.as_quat(scalar_first=True),
    "rows": lambda it: it.as_matrix()[:, :2],
    "columns": lambda it: it.as_matrix().transpose(0, 2, 1)[:, :2],
    "columns, interleaved": lambda it: it.as_matrix()[:, :, :2],
    "rows of no length": lambda it: 1.7 * it.as_matrix()[:, :2],
    "matrices": lambda it: it.as_matrix(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_rotations_are_read_by_their_values_whole_or_in_parts(spelling: str) -> None:
    given = smpl()
    truth = posed(given["poses"], given["trans"], given["rest_joints"])
    spelt = SPELLINGS[spelling](Rotation.from_rotvec(given.pop("poses").reshape(-1, 3)))
    assert_reads_and_is_planted_in_place(given | {"poses": spelt.reshape(FRAMES, -1)}, truth)
    parts = spelt.reshape(FRAMES, 22, *spelt.shape[1:])
    assert_reads_and_is_planted_in_place(given | {"global_orient": parts[:, 0], "body_pose": parts[:, 1:]}, truth)


def test_rotations_with_two_readings_or_none_are_refused() -> None:
    with pytest.raises(ValueError, match="two rows or two columns"):
        footlock.from_arrays(smpl(poses=np.tile([1.0, 0, 0, 0, 1, 0], (FRAMES, 22))))
    with pytest.raises(ValueError, match="w first or with w last"):
        footlock.from_arrays(smpl(poses=np.full((FRAMES, 88), 0.5)))
    with pytest.raises(ValueError, match=r"is not axis-angles.*numpy.savez"):
        footlock.from_arrays(smpl(poses=np.full((FRAMES, 96), 0.1)))
    with pytest.raises(ValueError, match="in degrees"):
        footlock.from_arrays(smpl(poses=np.degrees(walk()[0])))
    with pytest.raises(ValueError, match="to be in metres"):
        footlock.from_arrays(smpl(trans=100 * walk()[1]))
    with pytest.raises(ValueError, match="camera's space"):
        footlock.from_arrays({f"{key}_incam": value for key, value in smpl().items()})


def test_each_tracker_s_keys_give_the_same_motion() -> None:
    given = smpl()
    poses, trans, rest = given.pop("poses"), given.pop("trans"), given["rest_joints"]
    turned = Rotation.from_rotvec(poses[:, :3] + [0.2, 0, 0])
    tipped = np.hstack([turned.as_rotvec(), poses[:, 3:]])
    easy = {"poses": np.hstack([0 * trans, poses[:, 3:]]), "Rh": turned.as_rotvec(), "Th": trans + rest[0] - turned.apply(rest[0])}
    np.testing.assert_allclose(joints_of(given | easy), posed(tipped, trans, rest), atol=1e-4)
    for keys in (
        {"poses": poses, "translation": trans},
        {"smpl_poses": poses, "smpl_trans": 93 * trans, "smpl_scaling": [93.0]},
        {"poses": easy["poses"], "Rh": poses[:, :3], "Th": trans + rest[0] - Rotation.from_rotvec(poses[:, :3]).apply(rest[0])},
        {"pose": poses[::-1], "trans": 0 * trans, "pose_world": poses, "trans_world": trans},
    ):
        assert_reads_and_is_planted_in_place(given | keys, posed(poses, trans, rest))
    with pytest.warns(footlock.FootlockWarning, match="not from pelvis_path. It has no travel"):
        footlock.from_arrays(given | {"poses": poses, "pelvis_path": trans})


@pytest.mark.parametrize("size", [0.92, 1.12])
def test_a_clean_walk_on_a_body_of_another_size_comes_back_all_but_unchanged(size: float) -> None:
    poses, trans = walk(size)
    with pytest.warns(footlock.FootlockWarning, match=f"fitted to the motion, with legs of {0.783 * size:.2f} m.*body_model="):
        fixed = footlock.from_arrays({"poses": poses, "trans": trans, "fps": 30}).fix().arrays()
    before, after = posed(poses, trans, rest_of(size)), posed(fixed["poses"], fixed["trans"], rest_of(size))
    assert true_slide(after) < 0.5
    assert np.abs(after - before)[..., [0, 2]].max() < 0.01


def test_a_body_model_turns_betas_into_joints(tmp_path: Path) -> None:
    # Each joint is the middle of two vertices, and the second of the betas grows the body.
    mean, growth = rest_of(1), rest_of(1.1) - rest_of(1)
    shapes = np.stack([np.ones((44, 3)), np.tile(growth, (2, 1))], axis=-1)
    np.savez(model := tmp_path / "model.npz", v_template=np.vstack([mean + 0.1, mean - 0.1]), shapedirs=shapes, J_regressor=np.tile(np.eye(22) / 2, 2))
    poses, trans = walk(1.15, pace=1.25)
    truth, betas = posed(poses, trans, rest_of(1.15)), np.array([0, 1.5, 0, 0, 0, 0, 0, 0, 0, 0])
    for given in (betas, betas[None], np.tile(betas, (FRAMES, 1))):
        assert_reads_and_is_planted_in_place({"poses": poses, "trans": trans, "betas": given}, truth, fps=30, body_model=model)
    motion_x = np.hstack([poses, np.full((FRAMES, 243), 0.01), trans, np.tile(betas, (FRAMES, 1))])
    fixed = assert_reads_and_is_planted_in_place(motion_x, truth, fps=30, body_model=model)
    np.testing.assert_array_equal(fixed[:, 66:309], motion_x[:, 66:309])
    with (tmp_path / "a.smpl").open("wb") as file:
        np.savez(file, smplVersion=2, frameRate=30.0, bodyPose=poses.reshape(-1, 22, 3), bodyTranslation=trans, shapeParameters=betas)
    command("fix", tmp_path / "a.smpl", "--body-model", model, "-o", tmp_path / "b.smpl")
    written = np.load(tmp_path / "b.smpl")
    assert true_slide(posed(written["bodyPose"].reshape(-1, 66), written["bodyTranslation"], rest_of(1.15))) < 1
    with pytest.raises(ValueError, match="not a body model"):
        footlock.open(tmp_path / "a.smpl", body_model=tmp_path / "b.smpl")


def features_of(joints: Floats) -> Floats:
    """In a frame that turns steadily, with rotations of nothing."""
    count, steps = len(joints), np.diff(joints, axis=0, append=joints[-1:])
    turns = Rotation.from_rotvec(np.outer(0.02 * np.arange(count + 1), [0, 1, 0])).as_matrix()
    local = np.einsum("tij,tkj->tki", turns[:-1], joints - joints[:, :1] * [1, 0, 1])
    root = np.einsum("tij,tj->ti", turns[1:], steps[:, 0])[:, [0, 2]]
    moves = np.einsum("tij,tkj->tki", turns[:-1], steps).reshape(count, -1)
    rotations = np.tile([1.0, 0, 0, 0, 1, 0], (count, joints.shape[1] - 1))
    return np.hstack([np.full((count, 1), 0.01), root, joints[:, :1, 1], local[:, 1:].reshape(count, -1), rotations, moves, np.zeros((count, 4))])


def sliding_joints() -> Floats:
    joints = posed(*walk(pace=1.25), rest_of(1))
    return np.asarray(joints - joints[0, 0] * [1, 0, 1])


def test_humanml3d_s_features_are_fixed_in_every_block(tmp_path: Path) -> None:
    features = features_of(sliding_joints())
    fixed = assert_reads_and_is_planted_in_place(features, sliding_joints(), fps=30)
    again = features_of(joints_of(fixed).astype(float))
    np.testing.assert_allclose(fixed[:-1, :67], again[:-1, :67], atol=1e-4)
    np.testing.assert_allclose(fixed[:-1, 193:259], again[:-1, 193:259], atol=1e-4)
    assert 0.5 < fixed[:, 259:].mean() < 0.9
    assert np.abs(fixed[:, 67:193] - features[:, 67:193]).max() > 0.01
    np.save(tmp_path / "a.npy", np.stack([features.T[:, None]] * 2))
    footlock.open(tmp_path / "a.npy", fps=30).fix().save(tmp_path / "b.npy")
    np.testing.assert_allclose(np.load(tmp_path / "b.npy")[1, :, 0].T, fixed, atol=2e-3)
    with pytest.raises(ValueError, match=r"normalised: save features \* Std \+ Mean"):
        footlock.from_arrays((features - features.mean(axis=0)) / (features.std(axis=0) + 1e-3))


@pytest.mark.parametrize("first", [0, 1])
def test_kit_s_features_are_in_millimetres_with_either_side_first(first: int) -> None:
    joints, sides = sliding_joints(), (first, 1 - first)
    arms = [joints[:, [16 + side, 18 + side, 20 + side]] for side in sides]
    legs = [np.stack([*(joints[:, it + side] for it in (1, 4, 7)), joints[:, [7 + side, 10 + side]].mean(axis=1), joints[:, 10 + side]], axis=1) for side in sides]
    kit = 1000 * np.hstack([joints[:, [0, 3, 6, 12, 15]], *arms, *legs])
    clip = footlock.from_arrays(features_of(kit), fps=30)
    np.testing.assert_allclose(clip.motion().positions(), kit, atol=0.2)
    assert clip.motion().skeleton.names[11] == ("LeftHip", "RightHip")[first]
    assert slide(footlock.from_arrays(clip.fix().arrays(), fps=30).check()) < 0.1 * slide(clip.check())


@pytest.mark.parametrize("count", [45, 52, 55, 127])
def test_the_joints_of_the_whole_smpl_family_go_with_the_body(count: int) -> None:
    body, rng = sliding_joints(), np.random.default_rng(1)
    given = np.hstack([body, body[:, :1] + rng.uniform(-0.3, 0.3, (count - 22, 3))])
    fixed = assert_reads_and_is_planted_in_place(given, given, fps=30)
    finger = {45: 35, 52: 22, 55: 25, 127: 25}[count]
    np.testing.assert_allclose(fixed[:, finger] - fixed[:, 20], given[:, finger] - given[:, 20], atol=2e-3)


def test_an_archive_names_its_own_joints_in_any_order() -> None:
    given, order = smpl(), np.random.default_rng(2).permutation(22)
    names, joints, rest = np.array(footlock.from_arrays(given).motion().skeleton.names), joints_of(given), given["rest_joints"]
    own = {"names": names[order], "parents": np.array([-1 if it == 0 else order.tolist().index(PARENTS[it]) for it in order]), "fps": 30}
    turns = Rotation.from_rotvec(given["poses"].reshape(-1, 3)).as_quat(scalar_first=True).reshape(FRAMES, 22, 4)
    for motion in ({"xyz": joints[:, order]}, {"quats": turns[:, order], "offsets": (rest - rest[PARENTS])[order], "root_pos": joints[:, 0]}):
        clip = footlock.from_arrays(own | motion)
        assert [leg.ankle for leg in clip.legs] == ["LeftAnkle", "RightAnkle"]
        for read, is_fixed in ((clip.motion(), False), (footlock.from_arrays(clip.fix().arrays()).motion(), True)):
            places = read.positions()[:, [read.skeleton.names.index(it) for it in names]]
            assert true_slide(places) < 1 if is_fixed else np.abs(places - joints).max() < 1e-4


def test_half_floats_are_written_back_with_a_word_on_their_rounding(tmp_path: Path) -> None:
    np.save(tmp_path / "a.npy", sliding_joints().astype(np.float16))
    with pytest.warns(footlock.FootlockWarning, match="half floats round"):
        footlock.open(tmp_path / "a.npy", fps=30).fix().save(tmp_path / "b.npy")
    fixed = np.load(tmp_path / "b.npy")
    assert fixed.dtype == np.float16
    assert true_slide(fixed) < 0.2 * true_slide(sliding_joints())


def test_gaps_are_bridged_and_listed_and_padding_is_left_alone() -> None:
    joints = sliding_joints()
    given = np.vstack([np.full((2, 22, 3), np.nan), joints, np.zeros((30, 22, 3))])
    given[40:43], given[90], given[100:104, 10], given[120:123, 7] = np.nan, 0, np.nan, 0
    with pytest.warns(footlock.FootlockWarning, match="bridged: frames 40 to 42, frame 90, frames 100 to 103, frames 120 to 122"):
        clip = footlock.from_arrays(given, fps=30)
    assert np.abs(clip.motion().positions() - joints).max() < 0.06
    fixed = clip.fix().arrays()
    assert np.isnan(fixed[:2]).all()
    assert not fixed[-30:].any()
    assert true_slide(fixed[2:-30]) < 1
    given[40:80] = np.nan
    with pytest.raises(ValueError, match="frames 40 to 79"):
        footlock.from_arrays(given, fps=30)


def test_frames_may_come_before_people_and_what_a_fix_makes_stale_is_named() -> None:
    for count in (2, 12):
        people = np.stack([sliding_joints() + [person, 0, 0] for person in range(count)])
        assert [len(footlock.from_arrays(it, fps=30).names) for it in (people, people.swapaxes(0, 1))] == [count, count]
    noisy_copies = sliding_joints() + np.random.default_rng(3).normal(0, 0.002, (10, FRAMES, 22, 3))
    assert [len(footlock.from_arrays(it, fps=30).names) for it in (noisy_copies, noisy_copies[:, :6])] == [10, 10]
    with pytest.warns(footlock.FootlockWarning, match="no longer match the motion: vertices$"):
        footlock.from_arrays({"joints": people[:2], "vertices": people[:2, :, :5], "betas": np.ones((2, FRAMES, 10))}, fps=30).fix().arrays()


def test_check_all_gives_a_report_for_each_clip_of_a_file() -> None:
    demo = footlock.open(DEMO)
    assert footlock.check_all([DEMO, demo.using(clip="Run")]) == [demo.check(clip=name) for name in [*demo.names, "Run"]]
    with pytest.raises(ValueError, match=r"choose one with clip=, or use split\(\)$"):
        demo.check()


def test_contacts_come_with_confidence() -> None:
    clip = footlock.from_arrays(smpl())
    contacts, confidence = clip.contacts(), clip.confidence()
    assert contacts.keys() == confidence.keys()
    for name, down in contacts.items():
        assert confidence[name][down].mean() > 0.8
        assert confidence[name][~down].mean() < 0.2
        assert len(np.unique(confidence[name])) > 2
