"""DFF in and out beside DragonFF."""

import shutil
from functools import partial
from pathlib import Path

import bpy
import numpy as np

from .peers import Bench, compare, enabled


def beside_dragonff(bench: Bench, folder: Path) -> None:
    """On copies without their TXD, which DragonFF would not open, so both do the same work."""
    (bare := bench.scratch / "bare_models").mkdir()
    paths = [Path(shutil.copyfile(path, bare / path.name)) for path in bench.files("*.dff")]
    with enabled(folder):

        def stop_its_handler() -> None:
            bpy.context.scene.dff.real_time_update = False

        tool = bpy.ops.import_scene.dff, partial(bpy.ops.export_dff.scene, export_version="0x33002")
        times = {path.name: bench.race(path, tool, stop_its_handler) for path in paths}
    compare(f"{len(paths)} DFF files", "DragonFF", np.sum(list(times.values()), axis=0))
    compare("`lamborghini.dff`", "DragonFF", times["lamborghini.dff"])
