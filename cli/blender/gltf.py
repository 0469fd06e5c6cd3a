"""Saves glTF. Blender's exporter writes the model, and the animations are added here.

That exporter samples whole frames, which loses the keys between them, and it cannot join the
actions of several objects into one animation without evaluating the scene for each.
"""

import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import quote

import bpy
import numpy as np

from ...addon.animation.clips import Clip, find_clips, play
from ...addon.capture.scene import Capture
from ...addon.scope import choose_scope
from ...core.report import Report
from ...core.scene.clips import with_one_timeline
from .gltf_animation import AnimationWriter
from .materials import drop_extra_layers
from .opening import call

_GLB_HEADER = struct.Struct("<4s2I")
_CHUNK_HEADER = struct.Struct("<I4s")


def save_gltf(path: Path, report: Report) -> None:
    drop_extra_layers()
    objects = choose_scope("SCENE").objects
    clips = find_clips(objects, materials=False)
    is_binary = path.suffix == ".glb"
    options = {
        "export_format": "GLB" if is_binary else "GLTF_SEPARATE",
        "export_apply": True,
        "use_active_scene": True,
    }
    if not any(clip.record for clip in clips):
        call(bpy.ops.export_scene.gltf, path, export_animations=bool(bpy.data.actions), **options)
        return
    for armature in bpy.data.armatures:
        for bone in armature.bones:
            # The joints in the glTF have the axes of Blender's bones, not those of the game's.
            bone.oldbones.axes = np.eye(3).ravel().tolist()
    capture = Capture(objects, None, 1, report)
    scene = capture.animated(capture.skeleton, clips, None)
    for animation, clip in zip(scene.animations.values(), clips, strict=True):
        capture.add_unkeyed(animation, clip)
    play(Clip(), clips)
    options |= {"export_animations": False, "export_rest_position_armature": False}
    call(bpy.ops.export_scene.gltf, path, **options)
    document, buffer = _read_glb(path) if is_binary else _read_gltf(path)
    writer = AnimationWriter(document, buffer, scene, report)
    for animation in with_one_timeline(scene).animations.values():
        writer.add(animation)
    (_write_glb if is_binary else _write_gltf)(path, document, buffer)


def _read_glb(path: Path) -> tuple[Any, bytearray]:
    chunks = path.read_bytes()[_GLB_HEADER.size :]
    end = _CHUNK_HEADER.size + _CHUNK_HEADER.unpack_from(chunks)[0]
    text, buffer = chunks[_CHUNK_HEADER.size : end], chunks[end + _CHUNK_HEADER.size :]
    return json.loads(text), bytearray(buffer)


def _write_glb(path: Path, document: Any, buffer: bytearray) -> None:
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = _CHUNK_HEADER.pack(len(text), b"JSON") + text
    if buffer:
        chunks += _CHUNK_HEADER.pack(len(buffer), b"BIN\0") + buffer
    path.write_bytes(_GLB_HEADER.pack(b"glTF", 2, _GLB_HEADER.size + len(chunks)) + chunks)


def _read_gltf(path: Path) -> tuple[Any, bytearray]:
    document = json.loads(path.read_bytes())
    has_buffer = "buffers" in document
    return document, bytearray(path.with_suffix(".bin").read_bytes() if has_buffer else b"")


def _write_gltf(path: Path, document: Any, buffer: bytearray) -> None:
    if buffer:
        document["buffers"][0]["uri"] = quote(path.with_suffix(".bin").name)
        path.with_suffix(".bin").write_bytes(buffer)
    path.write_bytes(json.dumps(document, indent=1).encode())
