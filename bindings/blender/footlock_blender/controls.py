"""Poses a control rig as a fix asks, through the controls that are found by moving them."""
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import bpy
import footlock
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from .bones import Bones, is_posing
from .reading import Pose, pose_of, unscaled

# A trial turns a control by this many radians, or moves it by this share of the skeleton's size.
NUDGE = 0.02
# A bone is carried if it follows to within this share of that, and is moved by more than this share of it.
CLOSE = 0.05
ASLANT = (0.48, 0.6, 0.64)
MOST_ROUNDS = 4
# In radians, or as a share of the skeleton's size.
SETTLED = 5e-5


@dataclass
class Effect:
    """What one kind of nudge to a control does to the skeleton's bones, as their indices."""

    carried: set[int]
    changed: set[int]
    """Those whose heads move, or for a turn those that turn."""


@dataclass
class Handle:
    """A control, and the bone that it is to put where the fix has it."""

    control: bpy.types.PoseBone
    bone: int
    moves: bool
    turns: bool


def basis(bone: bpy.types.PoseBone, own: Matrix, parent: Matrix) -> Matrix:
    """What the bone's channels must hold, whatever it inherits."""
    above = {"parent_matrix": parent, "parent_matrix_local": bone.parent.bone.matrix_local} if bone.parent else {}
    return bone.bone.convert_local_to_pose(own, bone.bone.matrix_local, invert=True, **above)


def placed(control: bpy.types.PoseBone) -> tuple[Matrix, Matrix]:
    """Where its constraints have put it, and where its parent is."""
    return control.matrix.copy(), control.parent.matrix.copy() if control.parent else Matrix()


def carry(control: bpy.types.PoseBone, place: tuple[Matrix, Matrix], change: Matrix, moves: bool, turns: bool) -> None:
    """Makes a `change` in the armature's space to its `place`."""
    was, now = (basis(control, it, place[1]) for it in (place[0], change @ place[0]))
    shift, turn, scale = control.matrix_basis.decompose()
    new_shift, new_turn, _ = (control.matrix_basis @ was.inverted_safe() @ now).decompose()
    control.matrix_basis = Matrix.LocRotScale(new_shift if moves else shift, new_turn if turns else turn, scale)


def size_of(bones: Bones) -> float:
    return float(np.ptp([bone.bone.head_local for bone in bones.posed], axis=0).max())


def candidates(armature: bpy.types.Object) -> list[bpy.types.PoseBone]:
    """The bones that a person would key: those with a shape of their own, in a rig that has any."""
    shaped = [bone for bone in armature.pose.bones if bone.custom_shape]
    return [bone for bone in shaped or armature.pose.bones if not any(is_posing(it) and it.type != "CHILD_OF" for it in bone.constraints)]


def channels(control: bpy.types.PoseBone) -> dict[str, tuple[float, ...]]:
    return {name: tuple(getattr(control, name)) for name in ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale")}


def restore(control: bpy.types.PoseBone, kept: dict[str, tuple[float, ...]]) -> None:
    for name, value in kept.items():
        setattr(control, name, value)


def shown(bones: Bones) -> footlock.Floats:
    bpy.context.view_layer.update()
    return np.array(pose_of(bones), dtype=np.float32)


class Trial:
    """Nudges one control from a pose, when asked, and puts its channels back. Each nudge evaluates the whole rig."""

    def __init__(self, control: bpy.types.PoseBone, bones: Bones, pose: footlock.Floats, size: float) -> None:
        self.control, self.place, self.bones, self.pose, self.step = control, placed(control), bones, pose, NUDGE * size

    def is_at(self, bone: int) -> bool:
        return bool(np.linalg.norm(self.place[0].translation - Vector(self.pose[bone, :3, 3])) < self.step)

    @cached_property
    def moving(self) -> Effect:
        is_free = not (any(self.control.lock_location) or self.control.bone.use_connect)
        return self.effect(Matrix.Translation(self.step * Vector(ASLANT)), turns=False) if is_free else Effect(set(), set())

    @cached_property
    def turning(self) -> Effect:
        pivot = Matrix.Translation(self.place[0].translation)
        turn = pivot @ Matrix.Rotation(NUDGE, 4, ASLANT) @ pivot.inverted()
        return Effect(set(), set()) if all(self.control.lock_rotation) else self.effect(turn, turns=True)

    def effect(self, change: Matrix, turns: bool) -> Effect:
        def beyond(difference: footlock.Floats) -> list[set[int]]:
            sizes = np.abs(difference[:, :3, 3]).max(axis=1) / self.step, np.abs(difference[:, :3, :3]).max(axis=(1, 2)) / NUDGE
            return [set(np.flatnonzero(size > CLOSE).tolist()) for size in sizes]

        kept = channels(self.control)
        carry(self.control, self.place, change, not turns, turns)
        after = shown(self.bones)
        restore(self.control, kept)
        misplaced, misturned = beyond(np.array(change) @ self.pose - after)
        return Effect(set(range(len(after))) - misplaced - (misturned if turns else set()), beyond(after - self.pose)[turns])


def find_handles(armature: bpy.types.Object, bones: Bones, clip: footlock.Clip) -> list[Handle]:
    """The torso's control, those of each leg, and those of what the torso leaves behind, such as a hand on IK."""
    index = {bone.name: number for number, bone in enumerate(bones.posed)}
    pose, size = shown(bones), size_of(bones)
    trials, pelvis = [Trial(it, bones, pose, size) for it in candidates(armature)], index[clip.pelvis or bones.posed[0].name]
    hips, top = {index[leg.hip] for leg in clip.legs}, max(index.values(), key=lambda it: bones.posed[it].bone.head_local.z)
    # The control above the torso's carries as much or more, and animators keep that one for placing the character.
    torso = max(
        (it for it in trials if hips | {pelvis} <= it.moving.carried),
        key=lambda it: (top in it.moving.carried, -len(it.moving.changed), len(it.control.parent_recursive)),
        default=None,
    )
    handles = [Handle(torso.control, pelvis, True, pelvis in torso.turning.carried)] if torso else []
    local = [it for it in trials if not (hips | {pelvis}) & it.moving.changed]
    for leg in clip.legs:
        joints = [index[name] for name in (leg.hip, leg.knee, leg.ankle, leg.toe) if name]
        handles += leg_handles([it for it in trials if pelvis not in it.moving.changed], joints)
    left = set(index.values()) - (torso.moving.changed if torso else set(index.values())) - {it for hip in hips for it in under(bones, hip)}
    while limb := max((it for it in local if left & it.moving.carried), key=lambda it: len(it.moving.changed), default=None):
        bone = min(left & limb.moving.carried)
        handles.append(Handle(limb.control, bone, True, bone in limb.turning.carried))
        left -= limb.moving.changed
    bpy.context.view_layer.update()
    return handles


def under(bones: Bones, top: int) -> set[int]:
    found = {top}
    for bone, parent in enumerate(bones.parents):
        found |= {bone} if parent in found else set()
    return found


def leg_handles(trials: Sequence[Trial], joints: Sequence[int]) -> Iterator[Handle]:
    hip, knee, ankle, foot = *joints[:3], set(joints[2:])
    on_ik = [it for it in trials if foot <= it.moving.carried and hip not in it.moving.changed and knee in it.moving.changed]
    if whole := max(on_ik, key=lambda it: (len(it.moving.changed), -len(it.control.parent_recursive)), default=None):
        yield Handle(whole.control, ankle, True, ankle in whole.turning.carried)
        poles = (it for it in trials if knee in it.moving.changed - it.moving.carried and not {hip, *foot} & it.moving.changed)
        yield from (Handle(it.control, knee, True, False) for it in poles)
    for joint in joints[2 + (ankle in whole.turning.carried):] if whole else joints:
        # A thigh or a shin spreads its twist along several bones, so it is the foot that shows a rigid turn.
        own = [it for it in trials if it.is_at(joint) and max(joint, ankle) in it.turning.carried and it is not whole]
        own = [it for it in own if joint <= ankle or ankle not in it.turning.changed]
        if turner := max(own, key=lambda it: len(it.turning.carried), default=None):
            yield Handle(turner.control, joint, False, True)


def pose_through(handles: Sequence[Handle], bones: Bones, wanted: Pose) -> None:
    """Gives each control the change that `wanted` makes to its bone on the present frame."""
    def goal_of(handle: Handle) -> Matrix:
        was, goal = unscaled(bones.posed[handle.bone].matrix), unscaled(wanted[handle.bone])
        change = goal @ was.inverted() if handle.turns else Matrix.Translation(goal.translation - was.translation)
        return change @ unscaled(handle.control.matrix)

    size, goals = size_of(bones), [goal_of(it) for it in handles]
    # One control may hang from another, in any order.
    for _ in range(MOST_ROUNDS):
        is_settled = True
        for handle, goal in zip(handles, goals, strict=True):
            now = unscaled(handle.control.matrix)
            turn = goal.to_quaternion() @ now.to_quaternion().inverted() if handle.turns else Quaternion()
            shift = (goal.translation - now.translation) * handle.moves
            if max(shift.length / size, 2 * Vector(turn[1:]).length) > SETTLED:
                change = Matrix.LocRotScale(now.translation + shift, turn, None) @ Matrix.Translation(-now.translation)
                carry(handle.control, placed(handle.control), change, handle.moves, handle.turns)
                bpy.context.view_layer.update()
                is_settled = False
        if is_settled:
            return
