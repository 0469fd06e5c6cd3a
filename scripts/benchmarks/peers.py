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

from .timing import Job, best, empty_scene, in_and_out, milliseconds, row, silenced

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

    def time(self, tool: Tool, path: Path, prepare: Job = lambda: None) -> list[float]:
        load, save = tool
        output = str(self.scratch / f"out{path.suffix}")
        jobs = partial(load, filepath=str(path)), partial(save, filepath=output)
        return in_and_out(*jobs, self.repeats, prepare)


def ours() -> Tool:
    return partial(bpy.ops.oldbones.import_file, animations=False), bpy.ops.oldbones.export_file


def compare(case: str, peer: str, our_times: list[float], their_times: list[float]) -> None:
    for step, mine, theirs in zip(("in", "out"), our_times, their_times, strict=True):
        row(
            f"{case}, {step}",
            milliseconds(mine),
            peer,
            milliseconds(theirs),
            f"{theirs / mine:.1f}",
        )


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
    theirs = {}
    with enabled(folder):
        for path in paths:
            try:
                theirs[path] = bench.time((bpy.ops.import_scene.mw, bpy.ops.export_scene.mw), path)
            except RuntimeError:
                print(f"io_scene_mw fails on {path.name}, which is left out", file=sys.stderr)
        stream = import_module("es3.nif").NiStream
        library = best(lambda: [stream().load(path) for path in paths], 5 * bench.repeats)
    mine = np.sum([bench.time(ours(), path) for path in theirs], axis=0).tolist()
    compare(f"{len(theirs)} NIF files", "io_scene_mw", mine, np.sum([*theirs.values()], 0).tolist())
    core = best(lambda: [oldbones.core.read(path) for path in paths], 5 * bench.repeats)
    ratio = f"{library / core:.1f}"
    row(
        f"{len(paths)} NIF files, read",
        milliseconds(core),
        "its library",
        milliseconds(library),
        ratio,
    )


def pk_tools(bench: Bench, folder: Path) -> None:
    giant, demon, long = map(bench.file, ("giant.pkmdl", "demon.pkmdl", "demon.long.ani"))
    with enabled(folder / "io_scene_pk2004"):
        load, save = bpy.ops.import_scene.pkmdl, bpy.ops.export_scene.pkmdl
        model = bench.time((load, save), giant)
        as_ani = partial(load, fileformat="ANI"), partial(save, fileformat="ANI")
        animation = bench.time(as_ani, long, partial(load, filepath=str(demon)))
    compare("`giant.pkmdl`", "PK_tools", bench.time(ours(), giant), model)
    mine = bench.time(ours(), long, partial(ours()[0], filepath=str(demon)))
    compare("`demon.long.ani`", "PK_tools", mine, animation)


def dragonff(bench: Bench, folder: Path) -> None:
    paths = bench.files("*.col")
    with enabled(folder):
        importer = import_module(f"{folder.resolve().name}.ops.col_importer")

        def load(filepath: str) -> None:
            importer.import_col_file(filepath, Path(filepath).name)

        save = partial(bpy.ops.export_col.scene, export_version="1")
        theirs = np.sum([bench.time((load, save), path) for path in paths], axis=0).tolist()
    mine = np.sum([bench.time(ours(), path) for path in paths], axis=0).tolist()
    compare(f"{len(paths)} COL files", "DragonFF", mine, theirs)


def gltf(bench: Bench) -> None:
    names = (
        "b_orc_f_head_01.nif",
        "w_ebony_longbow.nif",
        "giant.pkmdl",
        "HUM_SCROLLWRITING_256.ASC",
        "ARMOR_WORKER.MDM",
    )
    for name in names:
        path, glb = bench.file(name), bench.scratch / "same.glb"
        with silenced():
            empty_scene()
            ours()[0](filepath=str(path))
            bpy.ops.export_scene.gltf(filepath=str(glb))
        theirs = bench.time((bpy.ops.import_scene.gltf, bpy.ops.export_scene.gltf), glb)
        compare(f"`{name}`", "glTF add-on", bench.time(ours(), path), theirs)


def large_map(bench: Bench) -> None:
    """No other tool opens an IPL with its collision."""
    times = bench.time(ours(), bench.file("countryside_props.ipl"))
    for step, time in zip(("in", "out"), times, strict=True):
        row(f"`countryside_props.ipl`, {step}", milliseconds(time), "none", "", "")


def text_formats(bench: Bench) -> None:
    for name in ("csite.a3d", "HUM_SCROLLWRITING_256.ASC"):
        path = bench.file(name)
        split = best(path.read_bytes().split, 5 * bench.repeats)
        read = best(partial(oldbones.core.read, path), 5 * bench.repeats)
        row(f"`{name}`", milliseconds(read), milliseconds(split), f"{read / split:.1f}")
