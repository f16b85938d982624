"""Runs with Blender's `bpy` module. Reads the jobs in the JSON file that is its first argument, and
writes where Blender has each one's joints and meshes to its second, in metres with Y up."""
import json
import math
import struct
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np

Place = list[float]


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
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + data[20 + size:]
    copy = path.with_stem("one_animation")
    copy.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    return copy


def play_take(take: str) -> None:
    """Blender makes an action of each take for each object, and plays those of the first take."""
    for item in bpy.data.objects:
        for action in bpy.data.actions:
            if f"{action.name}|".startswith(f"{item.name}|{take}|"[:63]):
                item.animation_data_create().action = action
                item.animation_data.action_slot = action.slots[0]


def load(path: Path, clip: str, fps: float) -> float:
    """Imports the file with `clip` playing, and returns Blender's frames to one of the clip's."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    render = bpy.context.scene.render
    if path.suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path))
        return 1.0
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path))
        play_take(clip)
    else:
        render.fps = round(fps)
        bpy.ops.import_scene.gltf(filepath=str(with_one_animation(path, clip)), disable_bone_shape=True)
    return float(render.fps / render.fps_base / fps)


def go_to(frame: float) -> None:
    fraction, whole = math.modf(frame)
    bpy.context.scene.frame_set(int(whole), subframe=fraction)


def places(names: list[str]) -> dict[str, Place]:
    found = {item.name: item.matrix_world for item in bpy.data.objects}
    for armature in (item for item in bpy.data.objects if item.pose):
        found |= {bone.name: armature.matrix_world @ bone.matrix for bone in armature.pose.bones}
    # Blender has its own spelling for a glTF node with no name.
    spelt = {name: name if name in found else name.replace("node ", "Node_") for name in names}
    blender = {name: found[own].translation for name, own in spelt.items() if own in found}
    return {name: [x, z, -y] for name, (x, y, z) in blender.items()}


def mesh_box() -> list[Place] | None:
    """With every blend shape off, as in footlock's box."""
    for keys in bpy.data.shape_keys:
        for key in keys.key_blocks:
            key.mute = True
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [item.evaluated_get(graph) for item in bpy.data.objects if item.type == "MESH"]
    corners = [item.matrix_world @ item.data.vertices[loop.vertex_index].co for item in meshes for loop in item.data.loops]
    points = np.array([[x, z, -y] for x, y, z in corners])
    return [points.min(axis=0).tolist(), points.max(axis=0).tolist()] if corners else None


def read(job: dict[str, Any]) -> dict[str, Any]:
    step = load(Path(job["path"]), job["clip"], job["fps"])
    actions = [item.animation_data.action for item in bpy.data.objects if item.animation_data]
    ranges = [action.frame_range for action in actions if action]
    first, last = min(start for start, _ in ranges), max(end for _, end in ranges)

    def distance(start: float) -> float:
        total = 0.0
        for frame, wanted in job["toes"]:
            go_to(start + frame * step)
            total += sum(math.dist(place, wanted[name]) for name, place in places(list(wanted)).items())
        return total

    # Blender keeps the keys before a take, so the clip's first frame is looked for among them.
    spare_frames = max(0, round((last - first) / step) + 1 - job["frame_count"])
    start = min((first + step * skipped for skipped in range(spare_frames + 1)), key=distance)
    poses = []
    for frame in job["frames"]:
        go_to(start + frame * step)
        poses.append(places(job["names"]))
    go_to(start + job["frame_count"] // 2 * step)
    return {"joints": {name: [pose[name] for pose in poses] for name in poses[0]}, "mesh_box": mesh_box()}


Path(sys.argv[2]).write_text(json.dumps([read(job) for job in json.loads(Path(sys.argv[1]).read_text())]))
