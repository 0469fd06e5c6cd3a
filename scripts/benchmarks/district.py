"""A textured GTA III district, made from the corpus's models, beside DragonFF's map import."""

import shutil
from copy import copy
from functools import partial
from importlib import import_module
from pathlib import Path

import bpy
from oldbones.core import read, write
from oldbones.core.gta3.codecs import col, ide, ipl

from .peers import Bench, enabled, ours
from .scaling import peak_memory
from .timing import Job, Trip, best, heading, milliseconds, row

PLACEMENTS = 800
_MODELS = 120
_MODELS_A_TXD = 10
_SAMPLES = {
    "egg1": "egg",
    "orb1": "orb",
    "saturn": "Saturn",
    "pumpkin": "pumpkin",
    "nitro": "nitro",
}


def make(bench: Bench, placements: int) -> Path:
    """Each model has a DFF and collision of its own. Returns the IPL."""
    folder = bench.scratch / f"district {placements}" / "data" / "maps"
    folder.mkdir(parents=True, exist_ok=True)
    shapes = read(bench.file("ul_gtw_csite.col")).models
    definitions, collision, places = ide.Document(), col.Document(), ipl.Document()
    samples = list(_SAMPLES.items())
    for index in range(_MODELS):
        group = index // _MODELS_A_TXD
        name, txd, (model, textures) = (
            f"house{index}",
            f"street{group}",
            samples[group % len(samples)],
        )
        shutil.copyfile(bench.file(f"{model}.dff"), folder / f"{name}.dff")
        shutil.copyfile(bench.file(f"{textures}.txd"), folder / f"{txd}.txd")
        definitions.add(ide.Definition(4000 + index, name, txd))
        collision.models.append(copy(shapes[index % len(shapes)]))
        collision.models[-1].name = name
    for index in range(placements):
        number, (y, x) = index % _MODELS, divmod(index, 40)
        places.add(ipl.Instance(4000 + number, f"house{number}", (8.0 * x, 8.0 * y, 0.0)))
    write(definitions, folder / "town.ide")
    write(collision, folder / "town.col")
    write(places, folder / "town.ipl")
    return folder / "town.ipl"


def _time(loads: list[Job], repeats: int) -> list[float]:
    trips = [Trip(load, lambda: None) for load in loads]
    return best([step for trip in trips for step in (trip.clear, trip.show)], repeats)[
        1::2
    ].tolist()


def run(bench: Bench, dragonff: Path | None) -> None:
    if dragonff:
        heading("Case", "Oldbones", "Other tool", "Its time", "Times as fast")
        _beside_dragonff(bench, dragonff)
    heading("Import of a district", f"{PLACEMENTS} placements", "Ten times as many", "Growth")
    _tenfold(bench)


def _beside_dragonff(bench: Bench, folder: Path) -> None:
    path = make(bench, PLACEMENTS)
    with enabled(folder):
        importer = import_module(f"{folder.resolve().name}.ops.map_importer")

        def mine() -> None:
            bpy.context.scene.dff.real_time_update = False
            ours()[0](filepath=str(path))

        def theirs() -> None:
            """Its operator needs a window. These are its steps, without its redraws."""
            settings = bpy.context.scene.dff
            settings.game_root, settings.dff_folder = str(path.parents[2]), str(path.parent)
            settings.use_custom_map_section, settings.custom_ipl_path = True, str(path)
            settings.load_txd = settings.load_collisions = True
            job = importer.load_map(settings)
            for name in job.col_files:
                job.import_collision(bpy.context, name)
            for instance in job.object_instances:
                job.import_object_instance(bpy.context, instance)

        own, other = _time([mine, theirs], bench.repeats)
    case = f"A textured district of {PLACEMENTS} placements, in"
    row(case, milliseconds(own), "DragonFF", milliseconds(other), f"{other / own:.1f}")


def _tenfold(bench: Bench) -> None:
    paths = [make(bench, count) for count in (PLACEMENTS, 10 * PLACEMENTS)]
    loads: list[Job] = [partial(ours()[0], filepath=str(each)) for each in paths]
    small, large = _time(loads, bench.repeats)
    row("Time", milliseconds(small), milliseconds(large), f"{large / small:.1f}")
    small, large = (peak_memory(Trip(load, lambda: None)) / 1e6 for load in loads)
    row("Memory", f"{small:.0f} MB", f"{large:.0f} MB", f"{large / small:.1f}")
