"""Import and export beside other add-ons, each with its default options, through its operators."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path

import addon_utils
import bpy
import numpy as np
import oldbones.core
from oldbones.addon.blender.bulk_work import bulk_work
from oldbones.addon.exporting.edits import Edits
from oldbones.addon.scope import choose_scope
from oldbones.addon.stored.source import Source
from oldbones.core.context import Context
from oldbones.core.formats import file_type, parse
from oldbones.core.gothic.adapter.compiled.hierarchy import hierarchy_of
from oldbones.core.report import Report

from .timing import Job, Times, Trip, best, empty_scene, in_and_out, milliseconds, row, silenced

Tool = tuple[Callable[..., object], Callable[..., object]]


@dataclass
class Bench:
    corpus: Path
    scratch: Path
    repeats: int

    def files(self, pattern: str) -> list[Path]:
        return sorted(p for p in self.corpus.rglob("*") if Path(p.name.lower()).match(pattern))

    def file(self, name: str) -> Path:
        return self.files(name.lower())[0]

    @cached_property
    def bare_nifs(self) -> list[Path]:
        """Copies, so that no tool finds textures and all do the same work."""
        (folder := self.scratch / "bare" / "meshes").mkdir(parents=True)
        return [Path(shutil.copyfile(path, folder / path.name)) for path in self.files("*.nif")]

    def trip(self, tool: Tool, path: Path, prepare: Job = lambda: None) -> Trip:
        load, save = tool

        def start() -> None:
            self.clear_outputs()
            prepare()

        output = str(self.output(path))
        return Trip(partial(load, filepath=str(path)), partial(save, filepath=output), start)

    def output(self, path: Path) -> Path:
        return self.scratch / "saved" / f"out{path.suffix}"

    def clear_outputs(self) -> None:
        """An export onto a table such as a COL would merge with what the last one left."""
        shutil.rmtree(self.scratch / "saved", ignore_errors=True)
        (self.scratch / "saved").mkdir()

    def race(self, path: Path, peer: Tool, before_ours: Job = lambda: None) -> Times:
        trips = self.trip(ours(), path, before_ours), self.trip(peer, path)
        return in_and_out(trips, self.repeats)


def ours() -> Tool:
    return partial(bpy.ops.oldbones.import_file, animations=False), bpy.ops.oldbones.export_file


def compare(case: str, peer: str, times: Times) -> None:
    for step, (mine, theirs) in zip(("in", "out"), times.T, strict=True):
        _versus(f"{case}, {step}", peer, mine, theirs)


def _versus(case: str, peer: str, mine: float, theirs: float) -> None:
    row(case, milliseconds(mine), peer, milliseconds(theirs), f"{theirs / mine:.1f}")


@contextmanager
def enabled(folder: Path) -> Iterator[None]:
    sys.path.append(str(folder.resolve().parent))
    with silenced():
        addon_utils.enable(folder.resolve().name, default_set=True)
    yield
    with silenced():
        addon_utils.disable(folder.resolve().name, default_set=True)


def io_scene_mw(bench: Bench, folder: Path) -> None:
    paths = bench.bare_nifs
    with enabled(folder):
        tool = bpy.ops.import_scene.mw, bpy.ops.export_scene.mw
        tools = ours(), tool, (ours()[0], _least_export)
        races = ([bench.trip(each, path) for each in tools] for path in paths)
        times = np.sum([in_and_out(trips, bench.repeats) for trips in races], axis=0)
        compare(f"{len(paths)} NIF files", "io_scene_mw", times[:2])
        _versus("The same, out, only reading and rewriting", "io_scene_mw", *times[[2, 1], 1])
        stream = import_module("es3.nif").NiStream
        readers = oldbones.core.read, lambda path: stream().load(path)
        jobs = [partial(_one_by_one, read, paths) for read in readers]
        _versus(f"{len(paths)} NIF files, read", "its library", *best(jobs, 5 * bench.repeats))


@bulk_work()
def _least_export(filepath: str) -> None:
    """No export, but a floor under one: it reads Blender, and neither compares nor checks."""
    path = Path(filepath)
    edits = Edits(choose_scope(), file_type(path), Report())
    edits.capture.animated(edits.capture.model(), edits.clips, edits.record)
    oldbones.core.write(parse(Source(edits.record).data, path), path)


def _one_by_one(read: Callable[[Path], object], paths: list[Path]) -> None:
    for path in paths:
        read(path)


def pk_tools(bench: Bench, folder: Path) -> None:
    giant, demon, long = map(bench.file, ("giant.pkmdl", "demon.pkmdl", "demon.long.ani"))
    with enabled(folder / "io_scene_pk2004"):
        load, save = bpy.ops.import_scene.pkmdl, bpy.ops.export_scene.pkmdl
        compare("`giant.pkmdl`", "PK_tools", bench.race(giant, (load, save)))
        as_ani = partial(load, fileformat="ANI"), partial(save, fileformat="ANI")
        mine = bench.trip(ours(), long, partial(ours()[0], filepath=str(demon)))
        theirs = bench.trip(as_ani, long, partial(load, filepath=str(demon)))
        compare("`demon.long.ani`", "PK_tools", in_and_out([mine, theirs], bench.repeats))


def dragonff(bench: Bench, folder: Path) -> None:
    paths = bench.files("*.col")
    with enabled(folder):
        importer = import_module(f"{folder.resolve().name}.ops.col_importer")

        def load(filepath: str) -> None:
            importer.import_col_file(filepath, Path(filepath).name)

        def stop_its_handler() -> None:
            bpy.context.scene.dff.real_time_update = False

        tool = load, partial(bpy.ops.export_col.scene, export_version="1")
        times = np.sum([bench.race(path, tool, stop_its_handler) for path in paths], axis=0)
    compare(f"{len(paths)} COL files", "DragonFF", times)


def gltf(bench: Bench) -> None:
    names = (
        "b_orc_f_head_01.nif",
        "w_ebony_longbow.nif",
        "giant.pkmdl",
        "HUM_SCROLLWRITING_256.ASC",
        "ARMOR_WORKER.MDM",
    )
    for name in names:
        _beside_gltf(bench, f"`{name}`", bench.file(name))
    asc, mdm = map(bench.file, names[-2:])
    _beside_gltf(bench, "The ASC, against a resampled glb", asc, resampled=True)
    _beside_gltf(bench, "The MDM, with its MDH", _with_hierarchy(bench, mdm))


def _beside_gltf(bench: Bench, case: str, path: Path, *, resampled: bool = False) -> None:
    """Unless it is resampled, which drops keys that barely move, the glb has the file's keys."""
    glb = bench.scratch / "same.glb"
    with silenced():
        empty_scene()
        ours()[0](filepath=str(path))
        bpy.ops.export_scene.gltf(filepath=str(glb), export_force_sampling=resampled)
    theirs = bench.trip((bpy.ops.import_scene.gltf, bpy.ops.export_scene.gltf), glb)
    compare(case, "glTF add-on", in_and_out([bench.trip(ours(), path), theirs], 4 * bench.repeats))


def _with_hierarchy(bench: Bench, mdm: Path) -> Path:
    """A copy of the mod, with the MDH that the game would have compiled."""
    mod = mdm.parents[2]
    copy = Path(shutil.copytree(mod, bench.scratch / mod.name), mdm.relative_to(mod))
    hierarchy = hierarchy_of(oldbones.core.read(mdm), Context(mdm))
    oldbones.core.write(hierarchy, copy.with_name("HUMANS.MDH"))
    return copy


def large_map(bench: Bench) -> None:
    """No other tool opens an IPL with its collision."""
    (times,) = in_and_out([bench.trip(ours(), bench.file("countryside_props.ipl"))], bench.repeats)
    for step, time in zip(("in", "out"), times, strict=True):
        row(f"`countryside_props.ipl`, {step}", milliseconds(time), "none", "", "")


def text_formats(bench: Bench) -> None:
    for name in ("csite.a3d", "HUM_SCROLLWRITING_256.ASC"):
        path = bench.file(name)
        jobs = path.read_bytes().split, partial(oldbones.core.read, path)
        split, read = best(jobs, 5 * bench.repeats)
        row(f"`{name}`", milliseconds(read), milliseconds(split), f"{read / split:.1f}")
