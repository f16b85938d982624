"""Runs inside Blender. For each job in FOLDER/jobs.json, writes to FOLDER/errors.json how far, in
millimetres, Blender's toes get from footlock's."""
import json
import math
import struct
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from io_anim_bvh import import_bvh

# Debian 12's Blender 3.4 is older than its NumPy and Python: its glTF importer uses `np.bool` and
# its BVH importer the file mode "rU", both since removed. Neither has a bearing on what is read.
vars(np)["bool"] = bool
import_bvh.open = lambda path, mode: open(path, mode.replace("U", ""))  # noqa: SIM115 - the importer closes it
SAMPLES = 40


def joined(animations: list[dict[str, Any]]) -> dict[str, Any]:
    channels: list[dict[str, Any]] = []
    samplers: list[dict[str, Any]] = []
    for animation in animations:
        channels += [{**channel, "sampler": channel["sampler"] + len(samplers)} for channel in animation["channels"]]
        samplers += animation["samplers"]
    return {"channels": channels, "samplers": samplers}


def with_one_animation(path: Path, clip: str) -> Path:
    """A copy of a GLB with only `clip`, since Blender plays the first animation of a file."""
    data = path.read_bytes()
    size = struct.unpack_from("<I", data, 12)[0]
    document = json.loads(data[20:20 + size])
    # An unnamed clip is all the animations together.
    named = [animation for animation in document["animations"] if animation.get("name") == clip]
    document["animations"] = named or [joined(document["animations"])]
    if "KHR_draco_mesh_compression" in document.get("extensionsUsed", []):
        # Debian's Blender cannot decode Draco, so such a file is read without its meshes.
        del document["extensionsUsed"]
        document.pop("extensionsRequired", None)
        for node in document["nodes"]:
            node.pop("mesh", None)
            node.pop("skin", None)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + data[20 + size:]
    copy = path.with_stem("one_animation")
    copy.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    return copy


def load(path: Path, clip: str, fps: float) -> float:
    """Imports the file with `clip` playing, and returns Blender's frames to one of the clip's."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.suffix.lower() == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path))
        return 1.0
    if path.suffix.lower() == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), use_custom_props=False)
        for item in bpy.data.objects:
            for action in bpy.data.actions:
                if action.name.startswith(f"{item.name}|{clip}"[:63]):
                    item.animation_data_create().action = action
    else:
        bpy.context.scene.render.fps = round(fps)
        bpy.ops.import_scene.gltf(filepath=str(with_one_animation(path, clip)))
    return float(bpy.context.scene.render.fps) / fps


def place(name: str) -> list[float]:
    """A joint's position in metres, with Y up as in the file."""
    # Blender has its own spelling for a glTF node with no name.
    names = [name, name.replace("node ", "Node_")]
    armatures = [item for item in bpy.data.objects if item.pose]
    matrices = [item.matrix_world @ item.pose.bones[n].matrix for item in armatures for n in names if n in item.pose.bones]
    x, y, z = (matrices or [bpy.data.objects[name].matrix_world])[0].translation
    return [x, z, -y]


def error_mm(job: dict[str, Any]) -> float:
    step = load(Path(job["path"]), job["clip"], job["fps"])
    ours = np.stack(list(job["toes"].values()), axis=1) * job["unit"]
    frames = np.unique(np.linspace(0, len(ours) - 1, SAMPLES).round().astype(int))

    def error(start: float, frame: int) -> float:
        fraction, whole = math.modf(start + frame * step)
        bpy.context.scene.frame_set(int(whole), subframe=fraction)
        theirs = np.array([place(name) for name in job["toes"]]) * job["unit"] / (job["declared_unit"] or 1.0)
        return 1000 * float(np.linalg.norm(theirs - ours[frame], axis=1).max())

    # footlock drops the time before a take, so its first frame is looked for among Blender's.
    first, last = (f(item.animation_data.action.frame_range[end] for item in bpy.data.objects
                     if item.animation_data and item.animation_data.action) for f, end in ((min, 0), (max, 1)))
    starts = first + step * np.arange(max(1, round((last - first) / step) - len(ours) + 2))
    start = min(starts, key=lambda start: error(start, 0) + error(start, len(ours) // 3))
    return max(error(start, frame) for frame in frames)


folder = Path(sys.argv[-1])
jobs = json.loads((folder / "jobs.json").read_text())
(folder / "errors.json").write_text(json.dumps([error_mm(job) for job in jobs]))
