"""An armature's evaluated poses as a footlock motion, in Blender's world."""
import math
from collections.abc import Iterator
from dataclasses import dataclass

import bpy
import footlock
import numpy as np
from mathutils import Matrix

# One matrix for each bone, parents first.
Pose = list[Matrix]


class Refusal(ValueError):
    """Why an action cannot be checked or fixed, in words for the user."""


def bones_of(armature: bpy.types.Object) -> list[bpy.types.PoseBone]:
    return sorted(armature.pose.bones, key=lambda bone: len(bone.parent_recursive))


def visit(scene: bpy.types.Scene, frames: range) -> Iterator[int]:
    """Goes to each frame, and then back to where the scene was."""
    was = scene.frame_current, scene.frame_subframe
    try:
        for frame in frames:
            scene.frame_set(frame)
            yield frame
    finally:
        scene.frame_set(was[0], subframe=was[1])


@dataclass
class Sampled:
    """What Blender shows on each frame of an armature's action."""

    frames: range
    world_from_armature: list[Matrix]
    armature_from_bone: list[Pose]

    @classmethod
    def of(cls, scene: bpy.types.Scene, armature: bpy.types.Object, frames: range) -> "Sampled":
        sampled, bones = cls(frames, [], []), bones_of(armature)
        for _ in visit(scene, frames):
            sampled.world_from_armature.append(armature.matrix_world.copy())
            sampled.armature_from_bone.append([bone.matrix.copy() for bone in bones])
        return sampled

    def positions(self) -> footlock.Floats:
        poses = zip(self.world_from_armature, self.armature_from_bone, strict=True)
        return np.array([[world @ bone.translation for bone in pose] for world, pose in poses], dtype=np.float32)


def frames_of(armature: bpy.types.Object) -> range:
    """The whole frames of the action. Keys that were imported at another rate lie between them."""
    if armature.data.pose_position == "REST":
        raise Refusal("the armature shows its rest position; switch it to Pose Position")
    first, last = armature.animation_data.action.frame_range
    frames = range(math.ceil(first - 1e-3), math.floor(last + 1e-3) + 1)
    if len(frames) < 2:
        raise Refusal("the action is a single pose")
    return frames


def motion_of(scene: bpy.types.Scene, armature: bpy.types.Object, sampled: Sampled) -> footlock.Motion:
    """The object's own transform and motion count as part of its top bones'."""
    bones = bones_of(armature)
    index = {bone.name: number for number, bone in enumerate(bones)}
    parents = [index[bone.parent.name] if bone.parent else -1 for bone in bones]

    def local(world: Matrix, pose: Pose) -> list[list[float]]:
        rows = []
        for matrix, parent in zip(pose, parents, strict=True):
            place, turn, scale = ((world if parent < 0 else pose[parent].inverted_safe()) @ matrix).decompose()
            rows.append([*place, turn.x, turn.y, turn.z, turn.w, *scale])
        return rows

    rest = np.split(np.array(local(sampled.world_from_armature[0], [bone.bone.matrix_local for bone in bones])), [3, 7], axis=-1)
    poses = np.array(list(map(local, sampled.world_from_armature, sampled.armature_from_bone)))
    translations, rotations, scales = np.split(poses, [3, 7], axis=-1)
    can_translate = [not bone.bone.use_connect for bone in bones]
    skeleton = footlock.Skeleton(list(index), parents, rest[0], rest[1], rest[2], can_translate)
    rate, name = scene.render.fps / scene.render.fps_base, armature.animation_data.action.name
    return footlock.Motion(skeleton, rate, rotations, translations, scales, name=name, unit=scene.unit_settings.scale_length, up="z")
