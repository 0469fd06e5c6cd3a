"""Polish and Russian names, in each game."""

import json
import shutil
from contextlib import contextmanager

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.stored.preferences import ADDON
from oldbones.addon.stored.source import Source
from oldbones.core import FormatError, read
from support import rigs
from support.blender import clear
from support.command import EXAMPLES, oldbones

pytestmark = pytest.mark.usefixtures("blender")

EXTENSIONS = ["nif", "pkmdl", "asc", "col", "a3d", "wea"]


def cube(name):
    bpy.ops.mesh.primitive_cube_add()
    obj = bpy.context.object
    obj.name = name
    obj.data.materials.append(bpy.data.materials.new(name))
    return obj


def shown_names():
    return " ".join(each.name for each in [*bpy.data.objects, *bpy.data.materials])


def saved(path, name, encoding):
    cube(name)
    export_file(path, encoding=encoding)
    clear()
    return path


@contextmanager
def preferences():
    addon = bpy.context.preferences.addons.new()
    addon.module = ADDON
    try:
        yield addon.preferences
    finally:
        bpy.context.preferences.addons.remove(addon)


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize(("name", "page"), [("Żółw", "cp1250"), ("Дом", "cp1251"), ("表", "cp932")])
def test_a_name_keeps_its_letters_and_the_import_its_page(name, page, extension, tmp_path):
    path = saved(tmp_path / f"a.{extension}", name, page)
    assert name.encode(page) in path.read_bytes()
    import_file(path, encoding=page)
    assert name in shown_names()
    (tmp_path / "out").mkdir()
    export_file(out := tmp_path / "out" / path.name)
    assert out.read_bytes() == path.read_bytes()
    for each in [*bpy.data.objects, *bpy.data.materials]:
        each.name = each.name.replace(name, name * 2)
    export_file(tmp_path / f"c.{extension}")
    assert name.encode(page) * 2 in (tmp_path / f"c.{extension}").read_bytes()


@pytest.mark.parametrize("extension", [*EXTENSIONS, "ide", "ipl", "mds"])
def test_a_name_that_the_page_lacks_is_refused_with_the_remedy(extension, tmp_path):
    cube("Дом")
    with pytest.raises(FormatError, match=r"Дом.*cp1250.*Code Page"):
        export_file(tmp_path / f"a.{extension}", encoding="cp1250")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("extension", EXTENSIONS[:-1])
def test_another_page_on_export_counts_for_new_names_only(extension, tmp_path):
    path = saved(tmp_path / f"a.{extension}", "Дом", "cp1251")
    (out := tmp_path / "out" / path.name).parent.mkdir()
    import_file(path, encoding="cp1252")
    export_file(out, encoding="utf-8")
    assert out.read_bytes() == path.read_bytes()
    cube("Мост").location.x = 5
    export_file(out, encoding="cp1251")
    assert all(name.encode("cp1251") in out.read_bytes() for name in ("Дом", "Мост"))


def test_the_preference_is_for_imports_but_not_for_old_records(tmp_path):
    path, out = saved(tmp_path / "a.col", "Дом", "cp1251"), tmp_path / "b.col"
    with preferences() as chosen:
        chosen.gta3_code_page = "cp1251"
        record = import_file(path).collection.oldbones.source
        assert "Дом" in shown_names() and Source(record).encoding == "cp1251"
        about = json.loads(record["about"])
        del about["options"]["encoding"]
        record["about"] = json.dumps(about)
        export_file(out)
        assert out.read_bytes() == path.read_bytes()
        cube("Мост")
        with pytest.raises(FormatError, match="latin-1"):
            export_file(out)


def test_a_texture_is_found_through_the_operator(tmp_path):
    (tmp_path / "textures").mkdir()
    shutil.copy(EXAMPLES / "textures/wood.tga", tmp_path / "textures/ЛИЦ1.tga")
    data = (EXAMPLES / "bow.nif").read_bytes().replace(b"wood.tga", "лиц1.tga".encode("cp1251"))
    (tmp_path / "bow.nif").write_bytes(data)
    bpy.ops.oldbones.import_file(filepath=str(tmp_path / "bow.nif"), encoding="cp1251")
    assert [image.size[0] > 0 for image in bpy.data.images] == [True]


def test_a_script_finds_the_asc_files_that_it_names(tmp_path):
    rig, _ = rigs.tentacle()
    rigs.sway(rig)
    rig.animation_data.action.name = "żółć"
    export_file(tmp_path / "Wąż.mds", encoding="cp1250")
    (source,) = [each.source for each in read(tmp_path / "Wąż.mds", encoding="cp1250").animations]
    assert "żółć" in source and (tmp_path / source).is_file()
    clear()
    assert import_file(tmp_path / "Wąż.mds", encoding="cp1250").report.warnings == []


def test_the_commands_take_the_page(tmp_path):
    path = saved(tmp_path / "a.asc", "Дом", "cp1251")
    assert "Дом" in json.dumps(
        json.loads(oldbones("info", path, "--json", "--encoding", "cp1251").stdout),
        ensure_ascii=False,
    )
    refused = oldbones("check", path, "--encoding", "klingon")
    assert refused.returncode == 2 and "is not a code page" in refused.stderr
    oldbones("convert", path, "-o", tmp_path / "a.nif", "--encoding", "cp1251")
    assert "Дом".encode("cp1251") in (tmp_path / "a.nif").read_bytes()


def test_a_texture_that_the_wrong_page_hides_names_the_remedy(tmp_path):
    data, path = (EXAMPLES / "sword.3ds").read_bytes(), tmp_path / "a.3ds"
    for name, is_hinted in (("SWORD.TGA", False), ("ЩЕПКА.TGA", True)):
        path.write_bytes(data.replace(b"SWORD.TGA", name.encode("cp1251")))
        (warning,) = import_file(path).report.warnings
        assert ("Code Page" in warning) == is_hinted
