"""An armature's evaluated poses as a footlock motion, in Blender's world."""
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import footlock
import numpy as np
from mathutils import Matrix

from .bones import Bones

# One matrix for each bone, parents first.
Pose = list[Matrix]


class Refusal(ValueError):
    """Why an action cannot be checked or fixed, in words for the user."""


def visit(scene: bpy.types.Scene, times: Sequence[float]) -> Iterator[int]:
    """Goes to each time, giving its index, and then back to where the scene was."""
    was = scene.frame_current, scene.frame_subframe
    try:
        for index, time in enumerate(times):
            scene.frame_set(math.floor(time), subframe=time % 1)
            yield index
    finally:
        scene.frame_set(was[0], subframe=was[1])


def pose_of(bones: Bones) -> Pose:
    """A control rig stretches its bones along themselves, which no child should inherit."""
    return [bone.matrix.copy() if bones.are_all else unscaled(bone.matrix) for bone in bones.posed]


def unscaled(matrix: Matrix) -> Matrix:
    return Matrix.LocRotScale(matrix.translation, matrix.to_quaternion(), None)


@dataclass
class Sampled:
    """What Blender shows on each frame of an armature's action."""

    bones: Bones
    frames: range
    times: list[float]
    """When the scene shows each of them, which differs while an NLA strip is tweaked."""
    world_from_armature: list[Matrix]
    armature_from_bone: list[Pose]

    @classmethod
    def of(cls, scene: bpy.types.Scene, armature: bpy.types.Object, frames: range) -> "Sampled":
        times = [round(armature.animation_data.nla_tweak_strip_time_to_scene(frame), 4) for frame in frames]
        sampled = cls(Bones.of(armature), frames, times, [], [])
        for _ in visit(scene, times):
            sampled.world_from_armature.append(armature.matrix_world.copy())
            sampled.armature_from_bone.append(pose_of(sampled.bones))
        return sampled

    def positions(self) -> footlock.Floats:
        poses = zip(self.world_from_armature, self.armature_from_bone, strict=True)
        return np.array([[world @ bone.translation for bone in pose] for world, pose in poses], dtype=np.float32)


def frames_of(armature: bpy.types.Object) -> range:
    """The whole frames of the action. Keys that were imported at another rate lie between them."""
    if armature.data.pose_position == "REST":
        raise Refusal("the armature shows its rest position; switch it to Pose Position")
    action, ranges = armature.animation_data.action, [it.range() for it in curves_of(armature.animation_data) if it.keyframe_points]
    # An action's own range spans all of its slots.
    first, last = (min(it[0] for it in ranges), max(it[1] for it in ranges)) if ranges and not action.use_frame_range else action.frame_range
    frames = range(math.ceil(first - 1e-3), math.floor(last + 1e-3) + 1)
    if len(frames) < 2:
        raise Refusal("the action is a single pose")
    return frames


def motion_of(scene: bpy.types.Scene, armature: bpy.types.Object, sampled: Sampled) -> footlock.Motion:
    """The object's own transform and motion count as part of its top bones'."""
    bones, parents = sampled.bones.posed, sampled.bones.parents

    def local(world: Matrix, pose: Pose) -> list[list[float]]:
        rows = []
        for matrix, parent in zip(pose, parents, strict=True):
            place, turn, scale = ((world if parent < 0 else pose[parent].inverted_safe()) @ matrix).decompose()
            rows.append([*place, turn.x, turn.y, turn.z, turn.w, *scale])
        return rows

    rest = np.split(np.array(local(sampled.world_from_armature[0], [bone.bone.matrix_local for bone in bones])), [3, 7], axis=-1)
    poses = np.array(list(map(local, sampled.world_from_armature, sampled.armature_from_bone)))
    translations, rotations, scales = np.split(poses, [3, 7], axis=-1)
    can_translate = [not (sampled.bones.are_all and bone.bone.use_connect) for bone in bones]
    skeleton = footlock.Skeleton([bone.name for bone in bones], parents, rest[0], rest[1], rest[2], can_translate)
    rate, name = scene.render.fps / scene.render.fps_base, armature.animation_data.action.name
    return footlock.Motion(skeleton, rate, rotations, translations, scales, name=name, unit=scene.unit_settings.scale_length, up="z")


def curves_of(data: bpy.types.AnimData) -> Any:
    """From Blender 4.4 on, an action keeps its curves by slot."""
    if not hasattr(data, "action_slot"):
        return data.action.fcurves
    bag = data.action.layers[0].strips[0].channelbag(data.action_slot) if data.action.layers else None
    return bag.fcurves if bag else []
