"""A fixed motion as keys on a copy of the action that it came from."""
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import footlock
import numpy as np
from mathutils import Matrix, Quaternion

from . import controls
from .bones import is_posing
from .reading import Pose, Refusal, Sampled, curves_of, visit

# What Blender then shows may be this many metres from the fix.
TOLERANCE = 0.001
# A rotation or a place that changed by less than this, in radians or metres, keeps its keys.
UNCHANGED = 1e-5
# Controls are looked for again on a frame where they fail, as when a leg goes from IK to FK, at most this often.
MOST_SEARCHES = 8
BAKE_A_COPY = "Bake a copy of the armature, and fix that: Pose > Animation > Bake Action, with Visual Keying and Clear Constraints"


@dataclass
class Keys:
    """What one bone's channels are to hold on each frame."""

    bone: bpy.types.PoseBone
    bases: list[Matrix]
    moves: bool
    turns: bool


def write(scene: bpy.types.Scene, armature: bpy.types.Object, sampled: Sampled, clip: footlock.Clip, motions: list[footlock.Motion]) -> Sampled | None:
    """Gives the armature a new action that plays the second of `motions`. If Blender would show anything else, nothing changes.

    Controls take only the feet and the torso there, so for a rig that has them it gives what is then shown.
    """
    if armature.animation_data.is_property_readonly("action"):
        raise Refusal("the armature cannot be given another action while an NLA strip is tweaked, or if it is linked with no override")
    bones, after = sampled.bones.posed, motions[1]
    poses, metres = list(armature_poses(sampled, after)), after.unit or 1.0
    keys = own_keys(sampled, poses, *motions) if sampled.bones.are_all else []
    refuse_if_driven(armature, [it.bone for it in keys])
    obstacle = what_constrains(armature, [it.bone for it in keys])
    if is_by_controls := bool(obstacle or not sampled.bones.are_all):
        watched = [armature.pose.bones[name] for leg in clip.legs for name in (leg.ankle, leg.toe) if name]
        keys = control_keys(scene, armature, sampled, clip, poses, [bones.index(it) for it in watched])
    else:
        # A constraint may well make another bone follow those that are keyed.
        watched = [bone for it in keys for bone in (it.bone, *(child for child in it.bone.children if not child.constraints))]
    data = armature.animation_data
    old, slot = data.action, getattr(data, "action_slot", None)
    new, unkeyed = old.copy(), [(it.bone, controls.channels(it.bone)) for it in keys]
    new.name = f"{old.name} fixed"
    play(data, new, slot)
    try:
        curves = curves_of(data)
        for it in keys:
            if it.moves:
                set_keys(curves, it.bone, "location", sampled.frames, [basis.translation for basis in it.bases])
            if it.turns:
                set_keys(curves, it.bone, *rotation_keys(it.bone, curves, sampled.frames, it.bases))
        shown = Sampled.of(scene, armature, sampled.frames)
        errors = metres * np.linalg.norm(shown.positions() - after.positions(), axis=-1).max(axis=0)
        error, name = max(((errors[bones.index(it)], it.name) for it in watched), default=(0.0, ""))
        if not error <= TOLERANCE:
            causes = "Its controls do not reach there" if is_by_controls else "A constraint, an NLA blend or an uneven scale may be the cause"
            reason = obstacle or f'Blender would show "{name}" {1000 * error:.0f} mm from its fix. {causes}'
            raise Refusal(f"{reason}. {BAKE_A_COPY}" if sampled.bones.are_all else reason)
    except BaseException:
        play(data, old, slot)
        bpy.data.actions.remove(new)
        for bone, channels in unkeyed:
            controls.restore(bone, channels)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        raise
    # With no user, the old action would be lost on saving.
    old.use_fake_user = True
    return shown if is_by_controls else None


def own_keys(sampled: Sampled, poses: list[Pose], before: footlock.Motion, after: footlock.Motion) -> list[Keys]:
    """For each bone that the fix changed."""
    sizes = np.array([[max(map(abs, world.to_scale())) for world in sampled.world_from_armature]]).T
    in_world = np.where(np.array(before.skeleton.parents) < 0, 1.0, sizes)
    moved = (np.linalg.norm(after.translations - before.translations, axis=-1) * in_world).max(axis=0) * (after.unit or 1.0) > UNCHANGED
    signs = np.sign((after.rotations * before.rotations).sum(axis=-1, keepdims=True))
    turned = 2 * np.linalg.norm(after.rotations * signs - before.rotations, axis=-1).max(axis=0) > UNCHANGED
    bones, parents = sampled.bones.posed, sampled.bones.parents
    return [
        Keys(bones[joint], [controls.basis(bones[joint], pose[joint], pose[parents[joint]]) for pose in poses], moved[joint], turned[joint])
        for joint in np.flatnonzero(moved | turned)
    ]


def control_keys(scene: bpy.types.Scene, armature: bpy.types.Object, sampled: Sampled, clip: footlock.Clip, poses: list[Pose], feet: list[int]) -> list[Keys]:
    """For each control that it takes to put the `feet` and the torso in `poses`. The rig is left as it was."""
    bones, candidates, searches = sampled.bones, controls.candidates(armature), 0
    keys = {it.name: Keys(it, [], False, False) for it in candidates}
    handles: list[controls.Handle] = []

    def attempt(pose: Pose) -> tuple[dict[str, Matrix], bool]:
        kept = [(it.control, controls.channels(it.control)) for it in handles]
        try:
            controls.pose_through(handles, bones, pose)
            missed = max(((bones.posed[it].head - pose[it].translation).length for it in feet), default=0.0)
            return {it.name: it.matrix_basis.copy() for it in candidates}, missed < 0.5 * TOLERANCE * controls.size_of(bones)
        finally:
            for control, channels in kept:
                controls.restore(control, channels)
            bpy.context.view_layer.update()

    for index in visit(scene, sampled.times):
        bases, is_reached = attempt(poses[index])
        if not searches or (not is_reached and searches < MOST_SEARCHES):
            handles, searches = controls.find_handles(armature, bones, clip), searches + 1
            bases, _ = attempt(poses[index])
        for handle in handles:
            keys[handle.control.name].moves |= handle.moves
            keys[handle.control.name].turns |= handle.turns
        for name, basis in bases.items():
            keys[name].bases.append(basis)
    return [it for it in keys.values() if it.moves or it.turns]


def what_constrains(armature: bpy.types.Object, changed: Sequence[bpy.types.PoseBone]) -> str | None:
    """Keys have no say over a bone that a constraint poses."""
    names = {bone.name for bone in changed}
    for bone in armature.pose.bones:
        for constraint in filter(is_posing, bone.constraints):
            length = (constraint.chain_count or None) if constraint.type in ("IK", "SPLINE_IK") else 1
            if posed := [it.name for it in [bone, *bone.parent_recursive][:length] if it.name in names]:
                return f'"{posed[0]}" is posed by the constraint "{constraint.name}" of "{bone.name}", and no bone of the armature controls its foot'
    return None


def refuse_if_driven(armature: bpy.types.Object, changed: Sequence[bpy.types.PoseBone]) -> None:
    for bone in changed:
        paths = tuple(bone.path_from_id(channel) for channel in ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle"))
        if any(driver.data_path in paths and not driver.mute for driver in armature.animation_data.drivers):
            raise Refusal(f'"{bone.name}" is posed by a driver, so keys cannot plant its foot. {BAKE_A_COPY}')


def armature_poses(sampled: Sampled, motion: footlock.Motion) -> Iterator[Pose]:
    for frame, world in enumerate(sampled.world_from_armature):
        pose: Pose = []
        locals_ = zip(motion.skeleton.parents, motion.translations[frame].tolist(), motion.rotations[frame].tolist(), motion.scales[frame].tolist(), strict=True)
        for parent, place, (x, y, z, w), scale in locals_:
            pose.append((world.inverted_safe() if parent < 0 else pose[parent]) @ Matrix.LocRotScale(place, Quaternion((w, x, y, z)), scale))
        yield pose


def rotation_keys(bone: bpy.types.PoseBone, curves: Any, frames: range, bases: list[Matrix]) -> tuple[str, range, list[Any]]:
    """In the bone's own mode. Each key follows on from the one before, and the first from the old curves."""
    channel = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(bone.rotation_mode, "rotation_euler")
    before = bone.rotation_euler.copy() if channel == "rotation_euler" else bone.rotation_quaternion.copy()
    for axis in range(len(before) if channel != "rotation_axis_angle" else 0):
        if old := curves.find(bone.path_from_id(channel), index=axis):
            before[axis] = old.evaluate(frames[0])
    keys = []
    for turn in (it.decompose()[1] for it in bases):
        if channel == "rotation_euler":
            before = turn.to_euler(bone.rotation_mode, before)
        else:
            before = -turn if turn.dot(before) < 0 else turn
        keys.append((before.angle, *before.axis) if channel == "rotation_axis_angle" else before)
    return channel, frames, keys


def set_keys(curves: Any, bone: bpy.types.PoseBone, channel: str, frames: range, keys: list[Any]) -> None:
    """Keys outside `frames` stay as they are, with their handles, and so do a curve's modifiers."""
    path = bone.path_from_id(channel)
    for axis, values in enumerate(np.array(keys).T):
        curve = curves.find(path, index=axis) or curves.new(path, index=axis)
        points = curve.keyframe_points
        for point in reversed(points.values()):
            if frames[0] - 0.01 <= point.co.x <= frames[-1] + 0.01:
                points.remove(point, fast=True)
        kept = len(points)
        points.add(len(frames))
        for point, place in zip(points.values()[kept:], zip(frames, values.tolist(), strict=True), strict=True):
            point.co, point.interpolation = place, "LINEAR"
        curve.update()


def play(data: bpy.types.AnimData, action: bpy.types.Action, slot: Any) -> None:
    """`slot` is the original's, and None before Blender 4.4."""
    data.action = action
    if slot is not None:
        data.action_slot = action.slots[slot.identifier]
