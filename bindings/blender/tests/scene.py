"""Scenes to test on, and sliding as Blender's own evaluated bones show it."""
import os
import subprocess
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

REPOSITORY = Path(__file__).resolve().parents[3]
CORPUS = Path(os.environ.get("FOOTLOCK_CORPUS", "no corpus"))
Places = dict[str, NDArray[np.float64]]


def too_fast(source: Path, clip: str, output: Path) -> Path:
    """The clip with its root a quarter too fast, so that its feet slide."""
    options = ["--clip", clip, "--root-scale", "1.25", "--root-motion", "--method", "none"]
    subprocess.run([os.environ["FOOTLOCK"], "fix", source, *options, "-o", output], check=True, capture_output=True)
    return output


def load(path: Path, action: str = "", **options: Any) -> bpy.types.Object:
    """Imports a file into an empty scene, and makes its armature active, playing the action with this in its name."""
    bpy.ops.wm.read_homefile(use_empty=True)
    if path.suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path), update_scene_fps=True, **options)
    elif path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))
    armature = next(item for item in bpy.data.objects if item.type == "ARMATURE")
    bpy.context.view_layer.objects.active = armature
    if action:
        armature.animation_data.action = next(it for it in bpy.data.actions if action in it.name)
    return armature


def frames(armature: bpy.types.Object) -> range:
    first, last = armature.animation_data.action.frame_range
    return range(int(np.ceil(first - 1e-3)), int(last + 1e-3) + 1)


def places(armature: bpy.types.Object, step: float = 1) -> Places:
    poses = []
    for frame in np.arange(frames(armature)[0], frames(armature)[-1] + step / 2, step):
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        shown = armature.evaluated_get(bpy.context.evaluated_depsgraph_get())
        poses.append([shown.matrix_world @ bone.head for bone in shown.pose.bones])
    return dict(zip(armature.pose.bones.keys(), np.array(poses).swapaxes(0, 1), strict=True))


def furthest_apart(a: Places, b: Places) -> float:
    return max(float(np.linalg.norm(a[name] - b[name], axis=1).max()) for name in a)


def toe_slide(armature: bpy.types.Object, shown: Places, toes: dict[str, str]) -> float:
    """How far the toes go in the 0.06 s after each of their markers, as a share of how far the body goes in that time.

    Even a run's contacts last that long.
    """
    render, first = bpy.context.scene.render, frames(armature)[0]
    count, body = round(0.06 * render.fps / render.fps_base), np.mean(list(shown.values()), axis=0)
    moves = [
        [np.linalg.norm((track[start + count] - track[start])[:2]) for track in (shown[toe], body)]
        for side, toe in toes.items()
        for start in (it.frame - first for it in bpy.context.scene.timeline_markers if it.name == f"footlock {side} toe")
        if 0 < start < len(body) - count
    ]
    slid, travelled = np.sum(moves, axis=0)
    return float(slid / travelled)


def curves(action: bpy.types.Action) -> Any:
    if getattr(action, "layers", None):
        return [curve for bag in action.layers[0].strips[0].channelbags for curve in bag.fcurves]
    return list(action.fcurves)


def keys(action: bpy.types.Action) -> dict[tuple[str, int], list[tuple[float, ...]]]:
    return {(it.data_path, it.array_index): [tuple(key.co) for key in it.keyframe_points] for it in curves(action)}
