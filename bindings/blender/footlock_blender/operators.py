"""Check and Fix. Each is one undo step, with its settings in the redo panel."""
# Blender reads an operator's properties from its annotations, which are therefore no types.
# mypy: disable-error-code="valid-type"
import warnings
from typing import Any

import bpy
import footlock
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from . import panel, writing
from .reading import Sampled, frames_of, motion_of


def choice(name: str, description: str, *words: str) -> Any:
    return EnumProperty(name=name, description=description, items=[(word, word.capitalize(), "") for word in words])


class OnAction:
    """What both operators do: read the active armature's action, and report what stops them."""

    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    hold: choice("Hold", "Heel and toe, or the toe alone", "sole", "toe")
    loop: choice("Loop", "Whether the action's end leads back into its start", "auto", "on", "off")
    preset: StringProperty(name="Preset", description="A footlock preset, which can also name the leg bones", subtype="FILE_PATH")
    markers: BoolProperty(name="Markers", description="Mark each landing on the timeline", default=True)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return panel.has_action(context.object)

    def execute(self: Any, context: bpy.types.Context) -> set[str]:
        scene, armature = context.scene, context.object
        try:
            sampled = Sampled.of(scene, armature, frames_of(armature))
            motion = motion_of(scene, armature, sampled)
            clip = self.clip_of(motion)
            reports, contacts = self.work(context, clip, sampled, motion)
        except (OSError, ValueError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        frames = [round(time) for time in sampled.times]
        panel.show(armature, reports, frames, [*reports[-1].repairs, *clip.warnings])
        panel.mark(scene, contacts if self.markers else {}, frames)
        return {"FINISHED"}

    def clip_of(self, motion: footlock.Motion) -> footlock.Clip:
        with warnings.catch_warnings():
            # The panel shows them.
            warnings.simplefilter("ignore", footlock.FootlockWarning)
            return footlock.from_motion(motion, preset=bpy.path.abspath(self.preset) if self.preset else None, **self.chosen())

    def chosen(self) -> dict[str, Any]:
        """Only what differs from its default, so that a preset has its say on the rest."""
        properties = self.properties.bl_rna.properties  # type: ignore[attr-defined]
        settings = (it for it in properties if it.identifier not in ("rna_type", "preset", "markers"))
        return {it.identifier: value for it in settings if (value := getattr(self, it.identifier)) != it.default}


Outcome = tuple[list[footlock.Report], footlock.Contacts]


class Check(OnAction, bpy.types.Operator):
    """Measure how much the feet slide in this armature's action"""

    bl_idname = "footlock.check"
    bl_label = "Check Foot Sliding"

    def work(self, context: bpy.types.Context, clip: footlock.Clip, sampled: Sampled, motion: footlock.Motion) -> Outcome:
        return [clip.check()], clip.contacts()


class Fix(OnAction, bpy.types.Operator):
    """Plant the feet, in a new action. The old one is kept"""

    bl_idname = "footlock.fix"
    bl_label = "Fix Foot Sliding"

    method: choice("Method", "Offline sees the whole action. Runtime is the lock that a game runs", "offline", "runtime")
    root: choice("Root", "Rebuild the root's path from the feet: where it is grossly wrong, never, or always", "auto", "keep", "feet")
    offline_pelvis_weight: FloatProperty(name="Pelvis", description="How freely the pelvis moves to spare the legs", default=1, min=0, max=4)
    offline_knee_weight: FloatProperty(name="Knees", description="How freely the knees bend or straighten", default=1, min=0.1, max=10)
    repair_glitches: BoolProperty(name="Bridge Glitches", description="Bridge a spike, a flipped joint or swapped legs", default=True)
    repair_jitter: BoolProperty(name="Filter Jitter", description="Filter the jitter that is measured", default=True)
    repair_steps: BoolProperty(name="Add Steps", description="Turn a long shuffle into steps", default=True)

    def work(self, context: bpy.types.Context, clip: footlock.Clip, sampled: Sampled, motion: footlock.Motion) -> Outcome:
        fixed = clip.fix()
        shown = writing.write(context.scene, context.object, sampled, clip, [motion, fixed.motion()])
        # The figures are always those of what Blender shows.
        report = self.clip_of(motion_of(context.scene, context.object, shown)).check() if shown else fixed.report
        return [clip.check(), report], fixed.contacts()
