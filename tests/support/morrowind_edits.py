"""Opening Morrowind files in Blender, and seeing what an export changed in them."""

from dataclasses import fields
from functools import lru_cache

import bpy
import numpy as np
from oldbones.addon import export_file, import_file
from oldbones.addon.blender.versions import fcurves
from oldbones.core import read, write
from oldbones.core.morrowind.codecs import nif

from .blender import activate, assert_same_shape, clear, seen_vertices
from .corpus import corpus_file
from .morrowind_samples import read_with_pyffi

# This also keeps the blocks alive, to which pyffi's pointers are weak references.
_read_once = lru_cache(maxsize=4)(read_with_pyffi)


def opened(name, **options):
    """Import a file of the corpus, and return its path."""
    path = corpus_file(name)
    import_file(path, **options)
    return path


def opened_sample(document, folder, name="sample.nif"):
    write(document, folder / name)
    import_file(folder / name)
    return folder / name


def differences(old_path, new_path):
    """The (block type, field) pairs that differ between two files with the same blocks."""
    old, new = read(old_path).blocks, read(new_path).blocks
    assert list(map(type, old)) == list(map(type, new))
    return [
        (type(a).__name__, each.name)
        for a, b in zip(old, new, strict=True)
        if a != b
        for each in fields(a)
        if a.__class__(**{each.name: getattr(a, each.name)})
        != a.__class__(**{each.name: getattr(b, each.name)})
    ]


def blocks(path, cls):
    return [block for block in read(path).blocks if type(block) is cls]


def rows_changed(old, new):
    return np.flatnonzero((old != new).reshape(len(old), -1).any(axis=1)).tolist()


def seen_by_pyffi(path, type_name=None):
    """The blocks that an independent reader finds, of one type if it is named."""
    found = _read_once(path.read_bytes()).blocks
    return [each for each in found if type_name in (None, type(each).__name__)]


def named(path, name):
    (block,) = (each for each in seen_by_pyffi(path) if getattr(each, "name", b"") == name.encode())
    return block


def text_keys(path):
    keys = (key for block in blocks(path, nif.NiTextKeyExtraData) for key in block.keys)
    return [(round(key.time, 3), key.text) for key in keys]


def curve_of(holder, path, index=0):
    curves = fcurves(holder.animation_data.action, holder)
    return next(c for c in curves if c.data_path == path and c.array_index == index)


def morph_curve(obj, name):
    return curve_of(obj.data.shape_keys, f'key_blocks["{name}"].value')


def retime(key, frames):
    for point in (key.co, key.handle_left, key.handle_right):
        point.x += frames


def assert_survives(path, times=(0,), tolerance=2e-3, reopen=None, **options):
    """What Blender shows is what it shows after exporting and importing. Returns the report."""
    before = [seen_vertices(time) for time in times]
    report = export_file(path, **options)
    assert seen_by_pyffi(path)
    clear()
    import_file(reopen or path)
    for time, cloud in zip(times, before, strict=True):
        assert_same_shape(cloud, seen_vertices(time), tolerance)
    return report


def add_cube(name, **options):
    bpy.ops.mesh.primitive_cube_add(**options)
    bpy.context.object.name = name
    return bpy.context.object


def duplicated(*objects, linked=False):
    activate(*objects)
    bpy.ops.object.duplicate(linked=linked)
    return bpy.context.object
