"""A damaged file leaves the scene as it was, or opens and exports to the same bytes.

OLDBONES_MUTANTS sets how many are tried for each sample.
"""

import os
import shutil

import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError
from support.blender import clear, exported, go_to, inventory, meshes
from support.corpus import REPOSITORY
from support.every_format import SAMPLES, mutants, write_samples
from support.rigs import sway, tentacle

COUNT = int(os.environ.get("OLDBONES_MUTANTS", "12"))
CREATURE = ["creature.nif", "xcreature.kf"]


@pytest.mark.parametrize("name", [*SAMPLES, *CREATURE, "bow.nif", "worm.pkmdl"])
def test_a_damaged_file_is_refused_or_comes_back_whole(blender, name, tmp_path):
    (folder := tmp_path / "in").mkdir()
    write_samples(shutil.copytree(REPOSITORY / "examples", folder, dirs_exist_ok=True))
    if name in CREATURE:
        sway(tentacle()[0])
        export_file(folder / "creature.nif", creature_files=True)
    path, output = folder / name, tmp_path / name
    clear()
    empty = inventory()
    for data in list(mutants(path, COUNT)):
        path.write_bytes(data)
        try:
            import_file(path)
        except FormatError:
            assert inventory() == empty
            continue
        go_to(0.5)
        assert not any(obj.data.validate() for obj in meshes())
        output.unlink(missing_ok=True)
        assert exported(output) == data
        clear()
