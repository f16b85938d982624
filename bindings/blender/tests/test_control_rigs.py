"""Rigify's human, judged by its evaluated deform bones, and actions that are not the plain kind."""
from itertools import product
from pathlib import Path
from typing import Any

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from scene import (
    REPOSITORY,
    curves,
    furthest_apart,
    keys,
    load,
    places,
    toe_slide,
    too_fast,
)

TOES = {"left": "DEF-toe.L", "right": "DEF-toe.R"}
FRAMES = range(1, 62)


@pytest.fixture(scope="module")
def walk(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return too_fast(REPOSITORY / "assets" / "demo.glb", "Walk", tmp_path_factory.mktemp("clips") / "walk.bvh")


def sliding_rigify(on_fk_from: int) -> Any:
    """A walk on IK feet that slide on at a fifth of the body's speed. From one frame on, the same poses are on FK."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.preferences.addon_enable(module="rigify")
    bpy.context.scene.render.fps = 30
    bpy.ops.object.armature_human_metarig_add()
    bpy.ops.pose.rigify_generate()
    rig = bpy.context.view_layer.objects.active = bpy.data.objects["rig"]
    bones, values = rig.pose.bones, []
    for frame in FRAMES:
        strides = frame / 30
        shifts = dict.fromkeys(("torso", "hand_ik.L", "hand_ik.R"), (0.0, -1.25 * 0.8 * strides, -0.08))
        for side, lag in (("L", 0.0), ("R", 0.5)):
            whole, phase = divmod(strides + lag, 1)
            swing = max(0.0, (phase - 0.6) / 0.4)
            ahead = 0.8 * (whole - lag + 0.3 + swing * swing * (3 - 2 * swing)) + 0.25 * 0.8 * strides
            shifts[f"foot_ik.{side}"] = (0.0, -ahead, 0.1 * np.sin(np.pi * swing))
        for name, shift in shifts.items():
            bones[name].matrix = Matrix.Translation(shift) @ bones[name].bone.matrix_local
            values.append((frame, bones[name], "location", bones[name].location.copy()))
        for part in ("thigh", "shin", "foot"):
            bpy.context.view_layer.update()
            for side in "LR":
                control = bones[f"{part}_fk.{side}"]
                control.matrix = bones[f"ORG-{part}.{side}"].matrix
                values.append((frame, control, "rotation_quaternion", control.rotation_quaternion.copy()))
                control.location, control.scale = (0, 0, 0), (1, 1, 1)
    # Each new key makes the next update slow, so they come last.
    for frame, bone, channel, value in values:
        setattr(bone, channel, value)
        bone.keyframe_insert(channel, frame=frame)
    for frame, side in product(FRAMES, "LR"):
        bones[f"thigh_parent.{side}"]["IK_FK"] = float(frame >= on_fk_from)
        bones[f"thigh_parent.{side}"].keyframe_insert('["IK_FK"]', frame=frame)
    return rig


@pytest.mark.parametrize(("on_fk_from", "legs"), [(999, {"foot_ik"}), (0, {"thigh_fk", "shin_fk"}), (35, {"foot_ik", "thigh_fk"})])
def test_rigify_is_fixed_through_its_controls(on_fk_from: int, legs: set[str]) -> None:
    rig = sliding_rigify(on_fk_from)
    old, before = rig.animation_data.action, places(rig)
    old_keys = keys(old)
    constraints = sum(len(bone.constraints) for bone in rig.pose.bones)
    assert bpy.ops.footlock.fix() == {"FINISHED"}
    after = places(rig)
    assert toe_slide(rig, before, TOES) > 0.12
    assert toe_slide(rig, after, TOES) < 0.02
    assert "good" in rig.footlock_lines[0].text
    changed = {path.split('"')[1].split(".")[0] for (path, axis), own in keys(rig.animation_data.action).items() if own != old_keys.get((path, axis))}
    assert legs | {"torso"} <= changed <= {"torso", "hand_ik", "foot_ik", "toe_ik", "thigh_fk", "shin_fk", "foot_fk", "toe_fk"}
    assert sum(len(bone.constraints) for bone in rig.pose.bones) == constraints
    # The hips, the trunk and the hands stay together.
    for part in ("DEF-spine.003", "DEF-thigh.L", "DEF-hand.R"):
        apart = [np.linalg.norm(shown[part] - shown["DEF-spine"], axis=1) for shown in (before, after)]
        assert np.abs(apart[0] - apart[1]).max() < 0.002
    assert keys(old) == old_keys


def lines(armature: Any) -> list[str]:
    assert bpy.ops.footlock.check() == {"FINISHED"}
    return [line.text for line in armature.footlock_lines][:3]


def test_another_slot_s_keys_do_not_lengthen_the_clip(walk: Path) -> None:
    armature = load(walk)
    alone, other = lines(armature), bpy.data.objects.new("Prop", None)
    other.animation_data_create().action = armature.animation_data.action
    other.keyframe_insert("location", frame=900)
    assert armature.animation_data.action.frame_range[1] == 900
    assert lines(armature) == alone


def test_a_tweaked_strip_is_sampled_where_it_lies(walk: Path) -> None:
    armature = load(walk)
    plain, marked, data = lines(armature), [it.frame for it in bpy.context.scene.timeline_markers], armature.animation_data
    track = data.nla_tracks.new()
    track.select = track.strips.new("later", 201, data.action).select = True
    data.nla_tracks.active = track
    data.use_tweak_mode = True
    assert lines(armature) == plain
    assert [it.frame - 200 for it in bpy.context.scene.timeline_markers] == marked


def test_keys_outside_a_manual_range_stay_as_they_were(walk: Path) -> None:
    def outside(action: Any) -> list[Any]:
        points = (point for curve in curves(action) for point in curve.keyframe_points if point.co.x > 30)
        return [(*it.co, it.interpolation, it.type, *it.handle_left, *it.handle_right) for it in points]

    armature = load(walk)
    action, before = armature.animation_data.action, places(armature)
    for point in (point for curve in curves(action) for point in curve.keyframe_points):
        point.interpolation, point.type, point.handle_left_type, point.handle_right_type = "BEZIER", "BREAKDOWN", "FREE", "FREE"
        point.handle_left, point.handle_right = (point.co.x - 0.25, point.co.y), (point.co.x + 0.25, point.co.y)
    action.use_frame_range, action.frame_range = True, (1, 30)
    assert bpy.ops.footlock.fix() == {"FINISHED"}
    assert outside(action)
    assert outside(armature.animation_data.action) == outside(action)
    armature.animation_data.action.use_frame_range = False
    assert furthest_apart(places(armature), before) > 0.01
