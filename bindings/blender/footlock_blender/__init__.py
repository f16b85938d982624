"""A sidebar panel that checks an armature's action for foot sliding, and fixes it into a new one."""
import bpy

from .operators import Check, Fix
from .panel import Line, Panel

_register, _unregister = bpy.utils.register_classes_factory((Line, Check, Fix, Panel))


def register() -> None:
    _register()
    bpy.types.Object.footlock_lines = bpy.props.CollectionProperty(type=Line)


def unregister() -> None:
    del bpy.types.Object.footlock_lines
    _unregister()
