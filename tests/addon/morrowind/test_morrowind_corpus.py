"""Every real file goes into Blender, shows what the game shows, and comes back the same."""

import shutil

import bpy
import pytest
from oldbones.addon import export_file, import_file
from support.blender import activate, assert_poses, exported, meshes, save_and_reopen
from support.corpus import corpus_files, expected, needs_corpus

pytestmark = pytest.mark.usefixtures("blender")


def subdivide_all():
    for obj in meshes():
        obj.hide_set(False)
    activate(*meshes())
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize("path", corpus_files(".nif"))
def test_a_model_shows_its_poses_comes_back_the_same_and_survives_subdivide(path, tmp_path):
    import_file(path, scale=1, animations=False)
    assert_poses(expected(path))
    report = export_file(tmp_path / path.name)
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()
    assert [each for each in report.findings if not each.remedy and not each.place] == []
    faces = {obj.data: len(obj.data.polygons) for obj in meshes()}
    assert not any(data.validate() for data in faces)
    if faces:
        subdivide_all()
    assert all(len(data.polygons) == 4 * count for data, count in faces.items())


@pytest.mark.parametrize("path", corpus_files(".kf"))
def test_an_animation_opens_its_model_and_both_come_back_the_same(path, tmp_path):
    import_file(path)
    model = path.with_suffix(".nif")
    assert exported(tmp_path / path.name) == path.read_bytes()
    assert exported(tmp_path / model.name) == model.read_bytes()


@needs_corpus
@pytest.mark.parametrize("part", range(8))
def test_models_come_back_the_same_tomorrow_without_their_files(part, tmp_path):
    paths = [each.values[0] for each in corpus_files(".nif")][part::8]
    sources = tmp_path / "sources"
    sources.mkdir()
    names = [import_file(shutil.copy(path, sources)).collection.name for path in paths]
    shutil.rmtree(sources)
    save_and_reopen(tmp_path)
    for path, name in zip(paths, names, strict=True):
        assert (
            exported(tmp_path / path.name, collection=bpy.data.collections[name])
            == path.read_bytes()
        )
