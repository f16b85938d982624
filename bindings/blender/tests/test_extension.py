"""The installed extension, used through its operators."""
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import bpy
import numpy as np
import pytest
from scene import (
    CORPUS,
    REPOSITORY,
    Places,
    frames,
    furthest_apart,
    keys,
    load,
    places,
    toe_slide,
    too_fast,
)

DEMO = REPOSITORY / "assets" / "demo.glb"
DEMO_TOES = {"left": "LeftToes", "right": "RightToes"}


@pytest.fixture(scope="module")
def walk(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return too_fast(DEMO, "Walk", tmp_path_factory.mktemp("clips") / "walk.bvh")


def assert_fix_plants(armature: bpy.types.Object, toes: dict[str, str] = DEMO_TOES) -> Places:
    old, before = armature.animation_data.action, places(armature)
    old_keys = keys(old)
    assert bpy.ops.footlock.fix() == {"FINISHED"}
    after = places(armature)
    assert toe_slide(armature, before, toes) > 0.12
    assert toe_slide(armature, after, toes) < 0.02
    assert armature.animation_data.action != old
    assert old.use_fake_user
    assert keys(old) == old_keys
    # No angle wraps and no quaternion flips: halfway between two keys, each bone is about halfway.
    # The first frame may be a T-pose.
    halves = {name: track[3::2] for name, track in places(armature, step=0.5).items()}
    step = max(np.linalg.norm(np.diff(track[1:], axis=0), axis=1).max() for track in after.values())
    assert furthest_apart({name: (track[1:-1] + track[2:]) / 2 for name, track in after.items()}, halves) < 0.3 * step
    return after


@pytest.mark.skipif(not CORPUS.is_dir(), reason="needs FOOTLOCK_CORPUS")
@pytest.mark.parametrize(
    ("name", "clip", "toes"),
    [
        ("bvh/cmu_02_01_walk.bvh", "0", "LeftToeBase RightToeBase"),
        ("bvh/accad_run_to_walk.bvh", "0", "LeftToeBase RightToeBase"),
        ("fbx/pab_walk.fbx", "walk", "LeftFootThumb1 RightFootThumb1"),
        ("fbx/cmu_09_11_run_blender.fbx", "0", "LeftToeBase RightToeBase"),
        ("gltf/quaternius_def_rig.glb", "Walk_Loop", "DEF-toe.L DEF-toe.R"),
        ("gltf/cesium_man.glb", "0", "leg_joint_L_5 leg_joint_R_5"),
    ],
)
def test_the_feet_of_imported_files_are_planted(name: str, clip: str, toes: str, tmp_path: Path) -> None:
    path = too_fast(CORPUS / name, clip, tmp_path / Path(name).name)
    armature = load(path, clip if clip == "Walk_Loop" else "")
    assert_fix_plants(armature, dict(zip(("left", "right"), toes.split(), strict=True)))


@pytest.mark.parametrize("mode", ["QUATERNION", "XYZ", "ZXY", "AXIS_ANGLE"])
def test_each_rotation_mode_is_kept_and_the_arms_keep_their_keys(walk: Path, mode: str) -> None:
    armature = load(walk, rotate_mode="QUATERNION" if mode == "AXIS_ANGLE" else mode)
    if mode == "AXIS_ANGLE":
        bone = armature.pose.bones["LeftLowerLeg"]
        turns = []
        for frame in frames(armature):
            bpy.context.scene.frame_set(frame)
            turns.append(bone.rotation_quaternion.copy())
        bone.rotation_mode = mode
        for frame, turn in zip(frames(armature), turns, strict=True):
            bone.rotation_axis_angle = (turn.angle, *turn.axis)
            bone.keyframe_insert("rotation_axis_angle", frame=frame)
    old = keys(armature.animation_data.action)
    assert_fix_plants(armature)
    new = keys(armature.animation_data.action)
    assert armature.pose.bones["LeftLowerLeg"].rotation_mode == mode
    assert new.keys() == old.keys()
    assert all(new[curve] == old[curve] for curve in old if "Arm" in curve[0] or "Head" in curve[0])


def test_a_scaled_and_turned_armature_gets_the_same_fix(walk: Path) -> None:
    wanted = assert_fix_plants(load(walk))
    armature = load(walk, global_scale=100, axis_up="Z", axis_forward="Y")
    armature.scale, armature.rotation_euler, armature.location = (0.01,) * 3, (np.pi / 2, 0, np.pi / 2), (3, 0, 0)
    turned = {name: np.stack([3 - track[:, 1], track[:, 0], track[:, 2]], axis=1) for name, track in wanted.items()}
    assert furthest_apart(assert_fix_plants(armature), turned) < 0.002


def test_travel_on_the_object_stays_there(walk: Path) -> None:
    armature = load(walk)
    before, action = places(armature), armature.animation_data.action
    travel = before["Hips"][-1] - before["Hips"][0]
    hips, poses = armature.pose.bones["Hips"], []
    for frame in frames(armature):
        bpy.context.scene.frame_set(frame)
        poses.append(hips.matrix.copy())
    for frame, share, pose in zip(frames(armature), np.linspace(0, 1, len(poses)), poses, strict=True):
        armature.location = travel * share
        pose.translation -= armature.location
        hips.matrix = pose
        armature.keyframe_insert("location", frame=frame)
        hips.keyframe_insert("location", frame=frame)
    assert furthest_apart(places(armature), before) < 1e-4
    assert_fix_plants(armature)
    assert all(keys(armature.animation_data.action)["location", axis] == keys(action)["location", axis] for axis in range(3))


@pytest.mark.skipif(bpy.app.version < (4, 4), reason="slots came with Blender 4.4")
def test_only_the_armatures_own_slot_is_changed(walk: Path) -> None:
    armature = load(walk)
    action = armature.animation_data.action
    other = action.slots.new("OBJECT", "Other")
    path = 'pose.bones["LeftLowerLeg"].rotation_euler'
    action.layers[0].strips[0].channelbags.new(other).fcurves.new(path).keyframe_points.insert(1, 0.5)
    own = armature.animation_data.action_slot.identifier
    assert_fix_plants(armature)
    fixed = armature.animation_data.action
    (curve,) = fixed.layers[0].strips[0].channelbag(fixed.slots[other.identifier]).fcurves
    assert [tuple(key.co) for key in curve.keyframe_points] == [(1, 0.5)]
    assert armature.animation_data.action_slot.identifier == own


def test_check_changes_no_key_and_shows_figures_and_markers(walk: Path) -> None:
    armature, scene = load(walk), bpy.context.scene
    scene.timeline_markers.new("mine", frame=3)
    scene.frame_set(17)
    for _ in range(2):
        assert bpy.ops.footlock.check() == {"FINISHED"}
    names = [marker.name for marker in scene.timeline_markers]
    assert (names.count("mine"), names.count("footlock left toe"), names.count("footlock right heel")) == (1, 4, 4)
    assert (len(bpy.data.actions), scene.frame_current) == (1, 17)
    panel, context = MagicMock(), MagicMock(object=armature)
    context.region.width, context.preferences.system.ui_scale = 440, 2.0
    bpy.types.FOOTLOCK_PT_panel.draw(panel, context)
    labels = [call.kwargs for call in panel.layout.column().label.call_args_list]
    assert labels[0]["text"] == "walk: poor"
    assert len(labels) > len(armature.footlock_lines) and max(len(label["text"]) for label in labels if label["icon"] != "NONE") <= 24
    assert 25 < float(labels[1]["text"].split()[1]) < 35
    assert {label["icon"] for label in labels} <= set(bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items.keys())
    bpy.ops.footlock.check(markers=False)
    assert [marker.name for marker in scene.timeline_markers] == ["mine"]
    assert armature.footlock_lines


def test_a_fix_is_one_undo_step(walk: Path) -> None:
    name = load(walk).name
    bpy.ops.ed.undo_push()
    bpy.ops.footlock.fix("EXEC_DEFAULT", True)
    assert bpy.data.objects[name].animation_data.action.name == "walk fixed"
    bpy.ops.ed.undo()
    armature = bpy.data.objects[name]
    assert (armature.animation_data.action.name, len(bpy.data.actions)) == ("walk", 1)
    assert not bpy.context.scene.timeline_markers
    assert not armature.footlock_lines


def test_the_redo_panels_settings_reach_the_solver(walk: Path) -> None:
    import footlock

    def hips_moved(**settings: Any) -> float:
        armature = load(walk)
        before = places(armature)["Hips"]
        bpy.ops.footlock.fix(root="keep", **settings)
        return float(np.abs(places(armature)["Hips"] - before)[:, :2].max())

    assert hips_moved(offline_pelvis_weight=0) < 1e-4
    assert hips_moved() > 0.003
    defaults = {key.replace(".", "_"): value for key, value in footlock.open(walk).settings.items()}
    for setting in bpy.ops.footlock.fix.get_rna_type().properties:
        if "_" in setting.identifier and setting.identifier != "rna_type":
            assert setting.default == pytest.approx(defaults[setting.identifier])


def add_ik(armature: bpy.types.Object) -> None:
    constraint = armature.pose.bones["LeftLowerLeg"].constraints.new("IK")
    constraint.chain_count, constraint.target = 2, bpy.data.objects.new("Control", None)
    bpy.context.scene.collection.objects.link(constraint.target)


def add_driver(armature: bpy.types.Object) -> None:
    armature.pose.bones["LeftLowerLeg"].driver_add("rotation_euler", 0).driver.expression = "0.3"


def blend_halfway(armature: bpy.types.Object) -> None:
    data = armature.animation_data
    data.nla_tracks.new().strips.new("under", 1, data.action)
    data.action_influence = 0.5


def tweak_strip(armature: bpy.types.Object) -> None:
    data = armature.animation_data
    track = data.nla_tracks.new()
    track.select = track.strips.new("tweaked", 1, data.action).select = True
    data.nla_tracks.active = track
    data.use_tweak_mode = True


def show_rest(armature: bpy.types.Object) -> None:
    armature.data.pose_position = "REST"


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (add_ik, 'constraint "IK" of "LeftLowerLeg".*Bake'),
        (add_driver, "by a driver"),
        (blend_halfway, "mm from its fix"),
        (tweak_strip, "cannot be given another action"),
        (show_rest, "rest position"),
    ],
)
def test_what_keys_cannot_fix_is_refused_with_the_reason_and_nothing_changes(walk: Path, change: Callable[[Any], None], why: str) -> None:
    armature = load(walk)
    change(armature)
    before = places(armature)
    with pytest.raises(RuntimeError, match=why):
        bpy.ops.footlock.fix()
    assert [action.name for action in bpy.data.actions] == ["walk"]
    assert furthest_apart(places(armature), before) < 1e-6


def test_a_rig_with_ik_can_be_checked_and_once_baked_can_be_fixed(walk: Path) -> None:
    armature = load(walk)
    ankles = places(armature)["LeftFoot"]
    add_ik(armature)
    control = bpy.data.objects["Control"]
    for frame, place in zip(frames(armature), ankles, strict=True):
        control.location = place
        control.keyframe_insert("location", frame=frame)
    assert bpy.ops.footlock.check() == {"FINISHED"}
    first, last = frames(armature)[0], frames(armature)[-1]
    bpy.ops.nla.bake(frame_start=first, frame_end=last, only_selected=False, visual_keying=True, clear_constraints=True, bake_types={"POSE"})
    assert_fix_plants(armature)


def test_a_constraint_on_another_bone_is_no_obstacle(walk: Path) -> None:
    armature = load(walk)
    constraint = armature.pose.bones["Head"].constraints.new("DAMPED_TRACK")
    constraint.target, constraint.subtarget = armature, "LeftFoot"
    assert_fix_plants(armature)


def test_without_an_action_the_buttons_are_off(walk: Path) -> None:
    load(walk).animation_data.action = None
    assert not bpy.ops.footlock.fix.poll()
