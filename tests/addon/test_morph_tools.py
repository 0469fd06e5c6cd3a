"""Giving a head its morphs: from another head, or new."""

import bpy
import numpy as np
import pytest
from oldbones import core
from oldbones.addon import export_file, import_file
from oldbones.addon.capture.mesh import read_shape_keys
from oldbones.addon.morphs.copying import copy_morphs
from oldbones.core import FormatError
from oldbones.core.checking import check_document
from oldbones.core.context import Context
from support.blender import activate, assert_same_shape, clear, meshes, seen_vertices
from support.corpus import corpus_file
from support.morrowind_edits import seen_by_pyffi
from support.morrowind_samples import read_with_pyffi

pytestmark = pytest.mark.usefixtures("blender")
ops = bpy.ops.oldbones
HEAD_KEYS = {"Talk: Start": 0, "Talk: Stop": 4 / 3, "Blink: Start": 1.4, "Blink: Stop": 2}


def mesh_object(name, points, faces):
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    obj.data.from_pydata(np.asarray(points).tolist(), [], np.asarray(faces).tolist())
    bpy.context.scene.collection.objects.link(obj)
    return obj


def lips(columns, name="Lips", seed=None):
    """Two strips that touch along z = 0, and the share of the jaw's drop that each vertex takes."""
    xs, heights = np.linspace(-1, 1, columns), (1, 0.5, 0, 0, -0.5, -1)
    points = np.array([(x, 0.4 * (1 - x * x) - 0.2 * z * z, z) for z in heights for x in xs])
    starts = [row * columns + at for row in (0, 1, 3, 4) for at in range(columns - 1)]
    faces = np.array([(at, at + 1, at + 1 + columns, at + columns) for at in starts])
    drop = np.repeat([0, 0, 0, 1, 0.75, 0.5], columns)
    order = np.arange(len(points))
    if seed is not None:
        np.random.default_rng(seed).shuffle(order)
    return mesh_object(name, points[order], np.argsort(order)[faces]), drop[order]


def talking_lips():
    obj, drop = lips(9, "Donor")
    obj.shape_key_add(name="Basis")
    for point, share in zip(obj.shape_key_add(name="Talk").data, drop, strict=True):
        point.co.z -= 0.3 * share
    return obj


def offsets(obj):
    return {morph.name: morph.offsets for morph in read_shape_keys(obj, obj.data)[1]}


def likeness(a, b):
    """1 if two morphs move the same vertices in the same way."""
    return (a * b).sum() / np.linalg.norm(a) / np.linalg.norm(b)


def assert_talks_and_blinks(path):
    """As an independent reader and the check see it."""
    (texts,) = seen_by_pyffi(path, "NiTextKeyExtraData")
    assert {key.value.decode(): key.time for key in texts.text_keys} == pytest.approx(HEAD_KEYS)
    (data,) = seen_by_pyffi(path, "NiMorphData")
    peaks = [max(morph.keys, key=lambda key: key.value).time for morph in list(data.morphs)[1:]]
    assert peaks == pytest.approx([4 / 3, 5 / 3], abs=0.01)
    assert all(any(each.z for each in morph.vectors) for morph in data.morphs)
    tree = read_with_pyffi(path.read_bytes()).roots[0].tree()
    first = next(each for each in tree if type(each).__name__ == "NiTriShape")
    assert type(first.controller).__name__ == "NiGeomMorpherController"
    findings = check_document(core.read(path), Context(path))
    assert [each for each in findings if each.severity == "error"] == []


@pytest.mark.parametrize(("columns", "seed"), [(9, None), (9, 1), (30, 2), (6, 3)])
def test_closed_lips_open_whatever_the_number_and_order_of_vertices(columns, seed):
    source, (target, drop) = talking_lips(), lips(columns, seed=seed)
    copy_morphs(source, target)
    assert offsets(target)["Talk"][:, 2] == pytest.approx(-0.3 * drop, abs=0.01)
    assert not offsets(target)["Talk"][drop == 0].any()


def test_a_larger_head_elsewhere_gets_larger_morphs():
    talking_lips()
    target, drop = lips(14, seed=4)
    for vertex in target.data.vertices:
        vertex.co = vertex.co.x * 2.6, vertex.co.y * 1.8, vertex.co.z * 2
    target.location = 9, 2, -4
    activate(target)
    ops.copy_morphs()
    assert offsets(target)["Talk"][:, 2] == pytest.approx(-0.6 * drop, abs=0.03)


def test_copying_onto_itself_or_from_a_still_mesh_is_refused():
    source, (target, _) = talking_lips(), lips(5)
    with pytest.raises(FormatError, match="two different"):
        copy_morphs(source, source)
    with pytest.raises(FormatError, match="no morphs"):
        copy_morphs(target, source)
    with pytest.raises(FormatError, match="no faces"):
        copy_morphs(source, mesh_object("Dust", [(0, 0, 0)], []))


def test_keys_keep_their_seconds_on_a_model_with_another_rate():
    donor = import_file(corpus_file("b_orc_f_head_01.nif")).objects
    source = next(obj for obj in donor if obj.type == "MESH")
    times = (0.4, 1.2, 1.6, 1.9)
    before = [seen_vertices(time, [source]) for time in times]
    bpy.context.scene.render.fps = 60
    points = [source.matrix_world @ vertex.co for vertex in source.data.vertices]
    faces = [face.vertices[:] for face in source.data.polygons]
    target = mesh_object("Twin", points, faces[::-1])
    copy_morphs(source, target)
    for time, cloud in zip(times, before, strict=True):
        assert_same_shape(cloud, seen_vertices(time, [target]), 1e-3)


def test_a_mute_head_gets_talk_and_blink_from_another_head(tmp_path):
    path = tmp_path / "mute.nif"
    import_file(corpus_file("b_dark_elf_m_head_01.nif"))
    own = offsets(meshes()[0])
    meshes()[0].shape_key_clear()
    bpy.data.batch_remove(list(bpy.data.actions))
    export_file(path)
    assert not seen_by_pyffi(path, "NiMorphData")
    clear()
    import_file(corpus_file("b_redguard_f_head_01.nif"))
    (head,) = [obj for obj in import_file(path).objects if obj.type == "MESH"]
    for _ in range(2):
        assert ops.copy_morphs() == {"FINISHED"}
    ops.export_to_source()
    assert_talks_and_blinks(path)
    assert offsets(head).keys() == own.keys()
    for name, copied in offsets(head).items():
        assert likeness(copied, own[name]) > 0.7


def test_a_bearded_head_blinks_with_its_eyelids_not_its_brows():
    for name in ("b_redguard_f_head_01.nif", "b_wood_elf_m_head_01.nif"):
        import_file(corpus_file(name))
    source, target = meshes()
    own = offsets(target)["Blink"]
    copy_morphs(source, target)
    assert 0.8 < likeness(offsets(target)["Blink"], own) < 1


def test_a_new_head_is_set_up_to_talk_and_blink_and_comes_first_in_its_file(tmp_path):
    lips(4, "A hat")
    head, _ = lips(6, "Head")
    activate(head)
    for _ in range(2):
        ops.set_up_head()
    assert list(offsets(head)) == ["Talk", "Blink"]
    for index, key in enumerate(head.data.shape_keys.key_blocks[1:]):
        key.data[index].co.z -= 0.5
    rest = seen_vertices(0, [head])
    for time, moved in ((4 / 3, [0]), (5 / 3, [1]), (2, [])):
        gaps = np.abs(seen_vertices(time, [head]) - rest).max(axis=1)
        assert np.flatnonzero(gaps > 0.01).tolist() == moved
    export_file(tmp_path / "head.nif")
    assert_talks_and_blinks(tmp_path / "head.nif")
