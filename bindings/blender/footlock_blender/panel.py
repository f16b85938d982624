"""The sidebar panel, and what it and the timeline show of the last check or fix."""
import textwrap
from collections.abc import Mapping
from typing import Any

import bpy
import footlock
import numpy as np

MARKER_PREFIX = "footlock "
MOST_FLAWS = 3
# About how many letters fit across the sidebar.
LINE_LETTERS = 38
ICONS = {"good": "CHECKMARK", "flawed": "ERROR", "poor": "CANCEL"}


class Line(bpy.types.PropertyGroup):
    """Kept on the armature, so that undoing a fix takes its figures back too."""

    text: bpy.props.StringProperty()  # type: ignore[valid-type]
    icon: bpy.props.StringProperty(default="NONE")  # type: ignore[valid-type]


def has_action(item: bpy.types.Object | None) -> bool:
    data = item.animation_data if item and item.type == "ARMATURE" and item.mode != "EDIT" else None
    return bool(data and data.action and getattr(data, "action_slot", True))


def show(armature: bpy.types.Object, reports: list[footlock.Report], frames: range, notes: list[str]) -> None:
    """`reports` are the clip's, and then perhaps its fix's."""
    def figure(key: str, unit: str) -> str:
        return " → ".join("not measured" if (value := it[key]) is None else f"{value:.2f} {unit}" for it in reports)

    last = reports[-1]
    lines = [(f"{armature.animation_data.action.name}: {last.verdict}", ICONS.get(last.verdict, "QUESTION"))]
    lines += [(f"Slide {figure('sole_slide', 'cm/s')}", "NONE"), (f"Slip {figure('sole_slip', 'cm')}", "NONE")]
    for flaw in last.flaws[:MOST_FLAWS]:
        what = " ".join(filter(None, [flaw.foot, flaw.kind.replace("_", " ")]))
        lines.append((f"Frame {frames[0] + flaw.start_frame}: {what}, {flaw.size:.1f} {flaw.unit}", "DOT"))
    for note in notes:
        lines += [(text, "BLANK1" if row else "INFO") for row, text in enumerate(textwrap.wrap(note, LINE_LETTERS))]
    armature.footlock_lines.clear()
    for text, icon in lines:
        line = armature.footlock_lines.add()
        line.text, line.icon = text, icon


def mark(scene: bpy.types.Scene, contacts: Mapping[str, Any], frames: range) -> None:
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
        for line in context.object.footlock_lines:
            column.label(text=line.text, icon=line.icon)
