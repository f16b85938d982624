"""A fixed motion as keys on a copy of the action that it came from."""
from collections.abc import Iterator, Sequence
from typing import Any

import bpy
import footlock
import numpy as np
from mathutils import Matrix, Quaternion

from .reading import Pose, Refusal, Sampled, bones_of

# What Blender then shows may be this many metres from the fix.
TOLERANCE = 0.001
# A rotation or a place that changed by less than this, in radians or metres, keeps its keys.
UNCHANGED = 1e-5
LINEAR = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value
BAKE_FIRST = "Bake it first: Pose > Animation > Bake Action, with Visual Keying and Clear Constraints"


def write(scene: bpy.types.Scene, armature: bpy.types.Object, sampled: Sampled, before: footlock.Motion, after: footlock.Motion) -> None:
    """Gives the armature a new action that plays `after`. If Blender would show anything else, nothing changes."""
    if armature.animation_data.is_property_readonly("action"):
        raise Refusal("the armature cannot be given another action while an NLA strip is tweaked, or if it is linked with no override")
    bones, metres = bones_of(armature), after.unit or 1.0
    sizes = np.array([[max(map(abs, world.to_scale())) for world in sampled.world_from_armature]]).T
    in_world = np.where(np.array(before.skeleton.parents) < 0, 1.0, sizes)
    moved = (np.linalg.norm(after.translations - before.translations, axis=-1) * in_world).max(axis=0) * metres > UNCHANGED
    signs = np.sign((after.rotations * before.rotations).sum(axis=-1, keepdims=True))
    turned = 2 * np.linalg.norm(after.rotations * signs - before.rotations, axis=-1).max(axis=0) > UNCHANGED
    changed = [bones[joint] for joint in np.flatnonzero(moved | turned)]
    refuse_if_driven(armature, changed)

    poses = list(armature_poses(sampled, after))
    data = armature.animation_data
    old, slot = data.action, getattr(data, "action_slot", None)
    new = old.copy()
    new.name = f"{old.name} fixed"
    play(data, new, slot)
    try:
        curves = curves_of(data)
        for joint in np.flatnonzero(moved | turned):
            bases = [basis(bones[joint], pose[joint], pose[after.skeleton.parents[joint]]) for pose in poses]
            if moved[joint]:
                set_keys(curves, bones[joint], "location", sampled.frames, [it.translation for it in bases])
            if turned[joint]:
                set_keys(curves, bones[joint], *rotation_keys(bones[joint], curves, sampled.frames, bases))
        errors = np.linalg.norm(Sampled.of(scene, armature, sampled.frames).positions() - after.positions(), axis=-1).max(axis=0)
        refuse_if_off(bones, errors * metres, changed)
    except BaseException:
        play(data, old, slot)
        bpy.data.actions.remove(new)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        raise
    # With no user, the old action would be lost on saving.
    old.use_fake_user = True


def refuse_if_driven(armature: bpy.types.Object, changed: Sequence[bpy.types.PoseBone]) -> None:
    """Keys have no say over a bone that a constraint or a driver poses."""
    names = {bone.name for bone in changed}
    for bone in armature.pose.bones:
        for constraint in bone.constraints:
            if constraint.mute or constraint.influence == 0 or constraint.type.startswith("LIMIT_"):
                continue
            length = (constraint.chain_count or None) if constraint.type in ("IK", "SPLINE_IK") else 1
            if posed := [it.name for it in [bone, *bone.parent_recursive][:length] if it.name in names]:
                raise Refusal(f'"{posed[0]}" is posed by the constraint "{constraint.name}" of "{bone.name}", so keys cannot plant its foot. {BAKE_FIRST}')
    for bone in changed:
        paths = tuple(bone.path_from_id(channel) for channel in ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle"))
        if any(driver.data_path in paths and not driver.mute for driver in armature.animation_data.drivers):
            raise Refusal(f'"{bone.name}" is posed by a driver, so keys cannot plant its foot. {BAKE_FIRST}')


def refuse_if_off(bones: Sequence[bpy.types.PoseBone], errors: footlock.Floats, changed: Sequence[bpy.types.PoseBone]) -> None:
    """Only the bones that were keyed count, with their ends: a constraint may well make another follow them."""
    ends = {child.name for bone in changed for child in bone.children if not child.constraints}
    keyed = [(error, bone.name) for bone, error in zip(bones, errors, strict=True) if bone in changed or bone.name in ends]
    error, name = max(keyed, default=(0.0, ""))
    if not error <= TOLERANCE:
        raise Refusal(
            f'Blender would show "{name}" {1000 * error:.0f} mm from its fix. A constraint, an NLA blend or an uneven scale may be the cause. {BAKE_FIRST}'
        )


def armature_poses(sampled: Sampled, motion: footlock.Motion) -> Iterator[Pose]:
    for frame, world in enumerate(sampled.world_from_armature):
        pose: Pose = []
        locals_ = zip(motion.skeleton.parents, motion.translations[frame].tolist(), motion.rotations[frame].tolist(), motion.scales[frame].tolist(), strict=True)
        for parent, place, (x, y, z, w), scale in locals_:
            pose.append((world.inverted_safe() if parent < 0 else pose[parent]) @ Matrix.LocRotScale(place, Quaternion((w, x, y, z)), scale))
        yield pose


def basis(bone: bpy.types.PoseBone, own: Matrix, parent: Matrix) -> Matrix:
    """What the bone's channels must hold, whatever it inherits."""
    above = {"parent_matrix": parent, "parent_matrix_local": bone.parent.bone.matrix_local} if bone.parent else {}
    return bone.bone.convert_local_to_pose(own, bone.bone.matrix_local, invert=True, **above)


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
    """Keys outside `frames` stay, and so do a curve's modifiers."""
    path = bone.path_from_id(channel)
    for axis, values in enumerate(np.array(keys).T):
        curve = curves.find(path, index=axis) or curves.new(path, index=axis)
        points = curve.keyframe_points
        outer = [(*it.co,) for it in points if not frames[0] - 0.01 <= it.co.x <= frames[-1] + 0.01]
        places = sorted([*outer, *zip(frames, values.tolist(), strict=True)])
        points.clear()
        points.add(len(places))
        points.foreach_set("co", np.ravel(places))
        points.foreach_set("interpolation", [LINEAR] * len(places))
        curve.update()


def play(data: bpy.types.AnimData, action: bpy.types.Action, slot: Any) -> None:
    """`slot` is the original's, and None before Blender 4.4."""
    data.action = action
    if slot is not None:
        data.action_slot = action.slots[slot.identifier]


def curves_of(data: bpy.types.AnimData) -> Any:
    """From Blender 4.4 on, an action keeps its curves by slot."""
    if not hasattr(data, "action_slot"):
        return data.action.fcurves
    return data.action.layers[0].strips[0].channelbag(data.action_slot, ensure=True).fcurves
