"""The sidebar panel, and what it and the timeline show of the last check or fix."""
import textwrap
from collections.abc import Mapping
from typing import Any

import bpy
import footlock
import numpy as np

MARKER_PREFIX = "footlock "
MOST_FLAWS = 3
# In pixels at a scale of 1: a wide letter, and the sidebar's tabs, margins and an icon.
LETTER_WIDTH, MARGINS = 6.3, 65
ICONS = {"good": "CHECKMARK", "flawed": "ERROR", "poor": "CANCEL"}


class Line(bpy.types.PropertyGroup):
    """Kept on the armature, so that undoing a fix takes its figures back too."""

    text: bpy.props.StringProperty()  # type: ignore[valid-type]
    icon: bpy.props.StringProperty(default="NONE")  # type: ignore[valid-type]


def has_action(item: bpy.types.Object | None) -> bool:
    data = item.animation_data if item and item.type == "ARMATURE" and item.mode != "EDIT" else None
    return bool(data and data.action and getattr(data, "action_slot", True))


def show(armature: bpy.types.Object, reports: list[footlock.Report], frames: list[int], notes: list[str]) -> None:
    """`reports` are the clip's, and then perhaps its fix's."""
    def figure(key: str, unit: str) -> str:
        return " → ".join("not measured" if (value := it[key]) is None else f"{value:.2f} {unit}" for it in reports)

    last = reports[-1]
    lines = [(f"{armature.animation_data.action.name}: {last.verdict}", ICONS.get(last.verdict, "QUESTION"))]
    lines += [(f"Slide {figure('sole_slide', 'cm/s')}", "NONE"), (f"Slip {figure('sole_slip', 'cm')}", "NONE")]
    if (moved := last["pose_change"]) is not None:
        lines.append((f"Pose change {moved:.1f} cm", "NONE"))
    for flaw in last.flaws[:MOST_FLAWS]:
        what = " ".join(filter(None, [flaw.foot, flaw.kind.replace("_", " ")]))
        lines.append((f"Frame {frames[flaw.start_frame % len(frames)]}: {what}, {flaw.size:.1f} {flaw.unit}", "DOT"))
    lines += [(note, "INFO") for note in notes]
    armature.footlock_lines.clear()
    for text, icon in lines:
        line = armature.footlock_lines.add()
        line.text, line.icon = text, icon


def mark(scene: bpy.types.Scene, contacts: Mapping[str, Any], frames: list[int]) -> None:
    """Puts a marker where each part lands, in place of those of an earlier run."""
    for marker in [it for it in scene.timeline_markers if it.name.startswith(MARKER_PREFIX)]:
        scene.timeline_markers.remove(marker)
    for name, down in contacts.items():
        for landing in np.flatnonzero(np.diff(down.astype(int), prepend=0) > 0):
            scene.timeline_markers.new(MARKER_PREFIX + name.replace("_", " "), frame=frames[landing]).select = False


class Panel(bpy.types.Panel):
    bl_idname = "FOOTLOCK_PT_panel"
    bl_label = "footlock"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "footlock"

    def draw(self, context: bpy.types.Context) -> None:
        if not has_action(context.object):
            self.layout.label(text="Select an armature with an action")
            return
        row = self.layout.row(align=True)
        row.operator("footlock.check", text="Check")
        row.operator("footlock.fix", text="Fix")
        column = self.layout.column(align=True)
        # Blender cuts the middle out of a label that is too long.
        letters = max(12, int((context.region.width / context.preferences.system.ui_scale - MARGINS) / LETTER_WIDTH))
        for line in context.object.footlock_lines:
            has_icon = line.icon != "NONE"
            for place, text in enumerate(textwrap.wrap(line.text, letters if has_icon else letters + 4)):
                column.label(text=text, icon="BLANK1" if place and has_icon else line.icon)
