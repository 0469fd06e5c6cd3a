"""Scripts keep working, and .blend files keep opening. Add to these tests; never loosen them."""

import inspect

import bpy
import oldbones
import oldbones.core
import pytest
from oldbones.addon.scope import imported_collections
from oldbones.addon.stored.source import VERSION, Source
from oldbones.core.diff import differences
from support.blender import exported
from support.corpus import REPOSITORY

pytestmark = pytest.mark.usefixtures("blender")

OPERATORS = {
    "import_file": "filepath directory files scale weld animations gothic_body entry new_swatch "
    "encoding visible_models",
    "export_file": "filepath collection scope scale backup creature_files all_actions all_three "
    "first_id ids_from gothic_write_sources gothic_restore_sources entry game encoding "
    "animations overwrite only_this_file replace_tables",
    "export_to_source": "backup overwrite",
    "reload": "",
    "keep_animations": "",
    "delete_animation": "",
    "split_clips": "",
    "copy_morphs": "",
    "set_up_head": "",
}
FUNCTIONS = {
    oldbones.register: "",
    oldbones.unregister: "",
    oldbones.core.read: "path",
    oldbones.core.write: "document path",
    oldbones.addon.import_file: "path scale weld animations",
    oldbones.addon.export_file: "path collection scope scale backup",
}


@pytest.mark.parametrize("name", OPERATORS)
def test_operators_keep_their_arguments(name):
    properties = getattr(bpy.ops.oldbones, name).get_rna_type().properties
    assert set(OPERATORS[name].split()) <= set(properties.keys())


@pytest.mark.parametrize("function", FUNCTIONS)
def test_functions_keep_their_arguments_in_order(function):
    names = FUNCTIONS[function].split()
    assert list(inspect.signature(function).parameters)[: len(names)] == names


def test_the_checks_and_the_comparison_are_where_the_manual_says():
    from oldbones.core.checking import check_document, check_file
    from oldbones.core.context import Context

    path = REPOSITORY / "examples/bow.nif"
    assert check_file(Context(path)) == check_document(oldbones.core.read(path), Context(path))
    assert differences(path.read_bytes(), path.read_bytes(), path, path) == []


def test_a_refusal_says_where_and_why(tmp_path):
    (path := tmp_path / "cut.ani").write_bytes(b"skel\0")
    with pytest.raises(oldbones.core.FormatError) as caught:
        oldbones.core.read(path)
    assert (caught.value.path, caught.value.offset, caught.value.line) == (path, 4, None)
    assert caught.value.cause in str(caught.value)


@pytest.mark.parametrize("rewritten", [False, True])
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_blend_of_each_stored_version_exports_its_files_and_its_one_edit(
    version, rewritten, tmp_path
):
    with bpy.data.libraries.load(str(REPOSITORY / f"tests/stored/version_{version}.blend")) as both:
        both[1].scenes = both[0].scenes
    (scene,) = both[1].scenes
    for collection in scene.collection.children:
        bpy.context.scene.collection.children.link(collection)
    edited = {}
    for collection in imported_collections():
        source = Source(collection.oldbones.source)
        assert source.record["version"] == version
        if rewritten:  # As splitting a timeline does.
            source.set_baseline(source.baseline())
        path = tmp_path / source.path.name
        data = exported(path, collection=collection, all_actions=True)
        if data != source.data:
            edited[path.name] = [str(each) for each in differences(source.data, data, path, path)]
    assert len(imported_collections()) == (21 if version < 3 else 30)
    assert edited.keys() == {"bow.nif"}
    assert "moved" in edited["bow.nif"][0]
    assert (tmp_path / "worm.wriggle.ani").stat().st_size
