"""Unedited files come back whole, and Blender shows what the game does."""

import shutil

import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import FormatError, write
from oldbones.core.painkiller.codecs import ani
from support import painkiller_samples as samples
from support.blender import (
    armature,
    assert_poses,
    editing,
    exported,
    go_to,
    inventory,
    meshes,
    save_and_reopen,
)
from support.corpus import corpus_file, corpus_files, expected

pytestmark = pytest.mark.usefixtures("blender")


@pytest.mark.parametrize("path", corpus_files(".pkmdl", ".ani"))
def test_corpus_files_show_their_poses_and_keep_their_bytes(path, tmp_path):
    bpy.ops.oldbones.import_file(filepath=str(path), scale=1, animations=False)
    assert_poses(expected(path))
    assert not any(obj.data.validate() for obj in meshes())
    with editing(armature()):
        pass
    assert export_file(tmp_path / path.name).warnings == []
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


def test_a_model_brings_its_animations_and_gives_them_back_after_the_files_are_gone(tmp_path):
    models = corpus_file("knight.pkmdl").parent
    copy = shutil.copytree(models, tmp_path / "copy", copy_function=shutil.copyfile)
    copy.chmod(0o755)
    import_file(copy / "knight.pkmdl")
    assert sorted(bpy.data.actions.keys()) == ["grow", "uneven", "walk"]
    shutil.rmtree(copy)
    save_and_reopen(tmp_path)
    go_to(0.4)
    export_file(tmp_path / "knight.pkmdl", all_actions=True)
    for path in models.iterdir():
        assert (tmp_path / path.name).read_bytes() == path.read_bytes(), path.name


def test_textures_and_normal_maps_are_found():
    report = import_file(corpus_file("demon.pkmdl"), animations=False).report
    assert report.warnings == []
    assert all(image.size[0] > 1 for image in bpy.data.images)
    assert any("Normal Map" in material.node_tree.nodes for material in bpy.data.materials)


def test_bones_point_at_their_children():
    import_file(corpus_file("knight.pkmdl"), animations=False)
    for bone in armature().data.bones:
        if bone.children:
            assert min((c.head_local - bone.tail_local).length for c in bone.children) < 1e-3


def test_an_animation_goes_to_its_own_model_of_two():
    demon = import_file(corpus_file("demon.pkmdl"), animations=False)
    import_file(corpus_file("giant.pkmdl"), animations=False)
    assert import_file(corpus_file("demon.walk.ani")).collection == demon.collection


@pytest.fixture
def square(tmp_path):
    write(samples.model(), tmp_path / "square.pkmdl")
    write(samples.animation(), tmp_path / "square.wave.ani")
    return tmp_path / "square.pkmdl"


def test_opening_an_animation_twice_leaves_one_action(square):
    import_file(square)
    import_file(square.with_name("square.wave.ani"))
    assert bpy.data.actions.keys() == ["wave"]


def test_a_track_without_a_bone_is_kept_and_reported(square, tmp_path):
    document = samples.animation()
    document.tracks.append(ani.Track(name="tail", keys=np.zeros(1, ani.KEY)))
    write(document, path := tmp_path / "square.wag.ani")
    assert '"tail"' in import_file(path).report.warnings[-1]
    assert exported(tmp_path / "out.ani") == path.read_bytes()


def test_an_animation_for_another_skeleton_is_refused_and_changes_nothing(square, tmp_path):
    import_file(square)
    before = inventory()
    write(
        ani.Document(duration=1, tracks=[ani.Track(name="wing", keys=np.zeros(1, ani.KEY))]),
        tmp_path / "bird.fly.ani",
    )
    with pytest.raises(FormatError, match=r'bird.fly.ani.*another skeleton.*"wing"'):
        import_file(tmp_path / "bird.fly.ani")
    assert inventory() == before


def test_an_animation_that_does_not_fit_its_own_model_leaves_the_scene_empty(square, tmp_path):
    before = inventory()
    write(
        ani.Document(duration=1, tracks=[ani.Track(name="wing", keys=np.zeros(1, ani.KEY))]),
        tmp_path / "square.fly.ani",
    )
    with pytest.raises(FormatError, match="another skeleton"):
        import_file(tmp_path / "square.fly.ani")
    assert inventory() == before
