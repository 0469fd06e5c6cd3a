"""Each format opens from and saves to paths with spaces and the letters of any language."""

import shutil

import bpy
import numpy as np
import pytest
from oldbones.addon import import_file
from support.blender import exported, meshes, save_and_reopen
from support.command import EXAMPLES
from support.every_format import SAMPLES, write_samples

pytestmark = [pytest.mark.usefixtures("blender"), pytest.mark.windows]
FOLDER = "Мои моды (żółw) 猫"


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("samples") / FOLDER).mkdir()
    return write_samples(folder)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_comes_back_as_the_same_bytes(name, samples, tmp_path):
    import_file(samples / name)
    (tmp_path / FOLDER).mkdir()
    assert exported(tmp_path / FOLDER / name) == (samples / name).read_bytes()


@pytest.mark.parametrize("is_beside_the_blend", [True, False])
def test_a_blend_finds_its_model_and_texture_again(is_beside_the_blend, tmp_path):
    """Under Wine, the examples are on another drive than the temporary folder."""
    (project := tmp_path / FOLDER).mkdir()
    mod = shutil.copytree(EXAMPLES, project / "mod") if is_beside_the_blend else EXAMPLES
    import_file(mod / "bow.nif")
    save_and_reopen(project)
    (image,) = bpy.data.images
    assert np.any(image.pixels[:])
    original = (mod / "bow.nif").read_bytes()
    assert exported(project / "лук.nif") == original
    meshes()[0].location.z += 1
    assert exported(project / "лук.nif") != original
