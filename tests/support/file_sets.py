"""For each game a model of several files, with one number in each file that a user can set."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import bpy
import numpy as np
from oldbones.addon import export_file
from oldbones.addon.blender.versions import fcurves
from oldbones.core import read, write
from oldbones.core.context import Context
from oldbones.core.formats import file_type

from . import gta3_samples, parkan_samples
from .blender import armature, meshes
from .model_kinds import rigged
from .rigs import key

STEP = 100
"""Dwarfs the models, so that the number can be read back whatever the format's axes."""


@dataclass
class Number:
    file: str
    set: Callable
    shown: Callable
    stored: Callable
    """Given the file's path."""
    add_entry: Callable | None = None
    """For a table: what another program does to it, given its path and a new name."""


@dataclass
class FileSet:
    make: Callable
    model: str
    numbers: list
    options: dict = field(default_factory=dict)


def _size(values):
    return round(max(float(np.abs(each).max(initial=0)) for each in values) / STEP)


def _scene(path):
    role = file_type(path).role
    return role.whole_scene(read(path), Context(path), _scene)


def _vertex(file, mesh=lambda: meshes()[0]):
    def move(number):
        mesh().data.vertices[0].co.z = number * STEP
        mesh().data.update()

    def stored(path):
        return _size(node.mesh.positions for node in _scene(path).nodes.values() if node.mesh)

    return Number(file, move, lambda: _size([mesh().data.vertices[0].co]), stored)


def _key(file):
    def bone():
        return next(each for each in armature().pose.bones if "middle" in each.name.lower())

    def shown():
        curves = fcurves(armature().animation_data.action, armature())
        return _size([each.evaluate(12) for each in curves])

    def stored(path):
        animations = _scene(path).animations.values()
        curves = (curve for each in animations for curve in each.tracks.values())
        return _size(np.linalg.norm(curve.values, axis=1) for curve in curves)

    return Number(file, lambda n: key(bone(), "location", {12: (n * STEP, 0, 0)}), shown, stored)


def _creature(name, **options):
    def make(folder):
        rigged().animation_data.action.name = "sway"
        export_file(folder / name, scale=1, **options)

    return make


def _dock(folder):
    for extension in (".ipl", ".ide", ".col"):
        (folder / f"dock{extension}").write_bytes(gta3_samples.SAMPLES[extension])


def _pier():
    return bpy.data.objects["pier"]


def _add_row(section, row):
    def add(path, name):
        new = f"{section}\n{row.format(id=900 + int(name[-3:]), name=name)}\n"
        path.write_bytes(path.read_bytes().replace(f"{section}\n".encode(), new.encode(), 1))

    return add


def _add_collision(path, name):
    path.write_bytes(path.read_bytes() + gta3_samples.col_model(name.encode()))


def _of_pier(records):
    return next(each for each in records if each.model == "pier")


def _map_numbers():
    def deck():
        return next(obj for obj in _pier().children if len(getattr(obj.data, "vertices", ())) == 3)

    placement = Number(
        "dock.ipl",
        lambda number: setattr(_pier().location, "x", number * STEP),
        lambda: _size([_pier().location]),
        lambda path: _size([_of_pier(read(path).instances).position]),
        _add_row("inst", "{id}, {name}, 1, 2, 3, 1, 1, 1, 0, 0, 0, 1"),
    )
    definition = Number(
        "dock.ide",
        lambda number: setattr(_pier().oldbones, "gta3_txd", f"docks{number}"),
        lambda: _pier().oldbones.gta3_txd,
        lambda path: _of_pier(read(path).definitions).txd,
        _add_row("objs", "{id}, {name}, generic, 1, 50, 0"),
    )
    return [placement, definition, replace(_vertex("dock.col", deck), add_entry=_add_collision)]


def _library(folder):
    entries = ("a.wea", b"WEAR", b"1\n0 Hull\n"), ("b.wea", b"WEAR", b"1\n0 Deck\n")
    (folder / "units.rlb").write_bytes(parkan_samples.archive(*entries))


def _slot():
    def add_entry(path, name):
        document = read(path)
        document.put(f"{name}.wea", b"WEAR", b"1\n0 Mast\n")
        write(document, path)

    return Number(
        "units.rlb",
        lambda number: setattr(meshes()[0].active_material, "name", f"Hull{number}"),
        lambda: meshes()[0].active_material.name,
        lambda path: read(path).find("a.wea").data.split()[-1].decode(),
        add_entry,
    )


FILE_SETS = {
    "morrowind": FileSet(
        _creature("a.nif", creature_files=True), "xa.nif", [_vertex("xa.nif"), _key("xa.kf")]
    ),
    "painkiller": FileSet(
        _creature("a.pkmdl"), "a.pkmdl", [_vertex("a.pkmdl"), _key("a.sway.ani")]
    ),
    "gothic": FileSet(_creature("A.MDS"), "A.MDS", [_vertex("A.ASC"), _key("A_sway.ASC")]),
    "gta3": FileSet(_dock, "dock.ipl", _map_numbers()),
    "parkan": FileSet(_library, "units.rlb", [_slot()], {"entry": "a.wea"}),
}
