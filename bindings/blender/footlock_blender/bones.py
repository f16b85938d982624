"""Which of an armature's bones are its skeleton. In a control rig, those are the ones that deform."""
from dataclasses import dataclass

import bpy

# Two bones are one of a kind if their heads are nearer than this share of their length, and they point alike.
SAME_PLACE = 0.01


def is_posing(constraint: bpy.types.Constraint) -> bool:
    return not (constraint.mute or constraint.influence == 0 or constraint.type.startswith("LIMIT_"))


@dataclass
class Bones:
    """Parents come first."""

    posed: list[bpy.types.PoseBone]
    parents: list[int]
    are_all: bool

    @classmethod
    def of(cls, armature: bpy.types.Object) -> "Bones":
        every = list(armature.pose.bones)
        deforming = [bone for bone in every if bone.bone.use_deform]
        has_controls = 0 < len(deforming) < len(every) and any(is_posing(it) for bone in every for it in bone.constraints)
        parents = deforming_parents(deforming) if has_controls else {bone.name: bone.parent and bone.parent.name for bone in every}
        names = sorted(parents, key=lambda name: len(lineage(parents, name)))
        index = {name: number for number, name in enumerate(names)}
        return cls([armature.pose.bones[name] for name in names], [index.get(parents[name] or "", -1) for name in names], not has_controls)


def lineage(parents: dict[str, str | None], name: str | None) -> list[str]:
    return [name, *lineage(parents, parents.get(name))] if name else []


def deforming_parents(deforming: list[bpy.types.PoseBone]) -> dict[str, str | None]:
    """A rig hangs a deforming bone from a helper that lies where its true parent does."""
    def twins(helper: bpy.types.Bone) -> list[str]:
        near = (it.bone for it in deforming if (it.bone.head_local - helper.head_local).length <= SAME_PLACE * helper.length)
        return [it.name for it in near if it.matrix_local.col[1].dot(helper.matrix_local.col[1]) > 1 - SAME_PLACE]

    parents: dict[str, str | None] = {bone.name: bone.parent.name if bone.parent and bone.parent.bone.use_deform else None for bone in deforming}
    for bone in (it for it in deforming if not parents[it.name]):
        above = (name for it in bone.bone.parent_recursive for name in ([it.name] if it.use_deform else twins(it)))
        parents[bone.name] = next((name for name in above if bone.name not in lineage(parents, name)), None)
    return parents
