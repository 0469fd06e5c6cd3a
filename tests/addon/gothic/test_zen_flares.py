from pathlib import Path

import bpy
import numpy as np
import oldbones
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from oldbones.addon import export_file, import_file
from oldbones.addon.build.sprite_nodes import TREE_NAME, WALLS
from oldbones.addon.games.gothic.flare_panels import LensFlarePanel
from oldbones.core import FormatError, read
from oldbones.core.gothic.codecs import zen
from support.blender import activate, clear, exported, inventory, save_and_reopen
from support.corpus import corpus_files, expected
from support.mutations import mutations

pytestmark = pytest.mark.usefixtures("blender")

HEADER = "ZenGin Archive\nver 1\nzCArchiverGeneric\nASCII\nsaveGame 0\nEND\nobjects {}\nEND\n\n"


def flare(texture, type, size="1.0", range_min="0", position="0", extra=""):
    return (
        f"\t\t[% % 0 0]\n\t\t\ttexName=string:{texture}\n"
        f"\t\t\ttype=enum;FT_CORONA;FT_GLOW;FT_FLARE:{type}\n\t\t\tsize=float:{size}\n"
        f"\t\t\talpha=float:255\n\t\t\trangeMin=float:{range_min}\n"
        f"\t\t\tposScale=float:{position}\n{extra}\t\t[]\n"
    )


def effect(name, *flares):
    head = f"\t[% zCLensFlareFX 0 0]\n\t\tname=string:{name}\n\t\tnumFlares=int:{len(flares)}\n"
    return f"{head}{''.join(flares)}\t[]\n"


def archive(*effects):
    return f"{HEADER.format(0)}[LensFlareFXList % 0 0]\n{''.join(effects)}[]\n".encode()


CORONA = flare("star.tga", 0, range_min="100")
GLOW = flare("halo.tga", 1, "0.70", extra="\t\t\tunknown=int:5\n")
CENTRE, OPPOSITE = flare("ring.tga", 2, position="1"), flare("ring.tga", 2, position="2.00")
LAMP, MOON = effect("LAMP", CORONA, GLOW, CENTRE, OPPOSITE), effect("MOON")
FILE = archive(LAMP, MOON)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "lensFlare.zen"
    path.write_bytes(FILE)
    return path


@pytest.fixture
def lamp(blender, path):
    import_file(path)
    return bpy.data.objects["LAMP"]


def press(obj, step, row):
    obj.oldbones.gothic_flares_row = row
    with bpy.context.temp_override(oldbones_group=obj.oldbones):
        bpy.ops.oldbones.edit_table(step=step, table="gothic_flares", active="gothic_flares_row")


def stand(lamp, offset):
    bpy.context.scene.camera.location = lamp.location + Vector(offset)


def seen(obj):
    """Each sprite's centre and width as shares of the picture, and its opacity."""
    scene = bpy.context.scene
    data = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    points = [obj.matrix_world @ vertex.co for vertex in data.vertices]
    corners = np.reshape([world_to_camera_view(scene, scene.camera, p) for p in points], (-1, 4, 3))
    opacity = [each.value for each in data.attributes["opacity"].data][::4]
    return corners.mean(axis=1)[:, :2], np.ptp(corners[..., 0], axis=1), opacity


@pytest.mark.parametrize("source", corpus_files(".zen"))
def test_corpus_archives_come_back_as_the_same_bytes(source, tmp_path):
    objects = import_file(source).objects
    counts = {obj.name: len(obj.oldbones.gothic_flares) for obj in objects}
    assert counts == expected(source).get("effects", {})
    save_and_reopen(tmp_path)
    assert exported(tmp_path / "out.zen") == source.read_bytes()


def test_flares_lie_on_the_line_from_the_light_through_the_centre(lamp):
    scene = bpy.context.scene
    lamp.rotation_euler, lamp.scale = (1, 2, 3), (2, 3, 4)
    for offset in (1, -8, -1), (-2, -12, 0.5):
        stand(lamp, offset)
        scene.camera.rotation_euler.y += 0.2
        centres = seen(lamp)[0]
        light = np.array(world_to_camera_view(scene, scene.camera, lamp.location))[:2]
        assert np.abs(light - 0.5).max() > 0.1
        np.testing.assert_allclose(centres, [light, light, (0.5, 0.5), 1 - light], atol=1e-3)


def test_only_a_glow_changes_its_size_with_distance_and_zoom(lamp):
    stand(lamp, (0, -5, 0))
    near = seen(lamp)[1]
    stand(lamp, (0, -10, 0))
    np.testing.assert_allclose(seen(lamp)[1] / near, [1, 0.5, 1, 1], atol=1e-3)
    bpy.context.scene.camera.data.lens *= 2
    np.testing.assert_allclose(seen(lamp)[1], near, atol=1e-3)


def test_a_corona_has_faded_out_at_its_range(lamp):
    opacities = []
    for distance in 0.99, 2, 10:
        stand(lamp, (0, -distance, 0))
        opacities.append(seen(lamp)[2][0])
    assert 0 == opacities[0] < opacities[1] < opacities[2] == 1


def test_coronas_and_glows_fade_out_at_the_far_clipping_plane(lamp):
    bpy.context.scene.camera.data.clip_end = 20
    for distance, opacity in (10, 1), (18.5, 0.5), (21, 0):
        stand(lamp, (0, -distance, 0))
        assert seen(lamp)[2] == pytest.approx([opacity, opacity, 1, 1], abs=1e-3)


def test_coronas_and_flares_need_the_light_in_sight(lamp):
    for offset in (9, -8, 0), (0, -8, 2.5), (0, 8, 0):
        stand(lamp, offset)
        assert seen(lamp)[2] == [0, 1, 0, 0]
    stand(lamp, (0, -8, 0))
    bpy.ops.mesh.primitive_cube_add(location=lamp.location + Vector((0, -4, 0)))
    assert seen(lamp)[2] == [1, 1, 1, 1]
    walls = bpy.data.collections.new("Walls")
    walls.objects.link(bpy.context.object)
    bpy.data.node_groups[TREE_NAME].nodes[WALLS].inputs["Collection"].default_value = walls
    assert seen(lamp)[2] == [0, 1, 0, 0]


def test_the_preview_follows_fields_and_rows(lamp):
    stand(lamp, (1, -8, 0))
    before = seen(lamp)
    row = lamp.oldbones.gothic_flares[3]
    row.size, row.alpha, row.position_scale, row.texture = 2, 51, 1, "other.tga"
    centres, widths, opacities = seen(lamp)
    assert [*centres[3], widths[3] / before[1][3], opacities[3]] == pytest.approx(
        [0.5, 0.5, 2, 0.2], abs=1e-3
    )
    assert lamp.material_slots[3].name == "other.tga"
    press(lamp, "REMOVE", 0)
    assert [slot.name for slot in lamp.material_slots] == ["halo.tga", "ring.tga", "other.tga"]


def test_a_render_shows_stand_ins_and_tints_the_light_but_not_its_flares(lamp, tmp_path):
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 2, False
    scene.render.resolution_x = scene.render.resolution_y = 64
    scene.render.filepath = str(tmp_path / "view.png")
    lamp.color = 1, 0, 0, 1
    stand(lamp, (2, -10, 0))
    bpy.ops.render.render(write_still=True)
    pixels = np.reshape(bpy.data.images.load(scene.render.filepath).pixels[:], (64, 64, 4))
    light, _, centre, opposite = (pixels[int(y), int(x), :3] for x, y in seen(lamp)[0] * 64)
    assert light[0] > 0.5 and light[0] > light[2] + 0.3
    assert min(*centre, *opposite) > 0.4
    assert pixels[2, 2, :3].max() < 0.05


def test_looking_round_is_no_edit(lamp, path):
    activate(lamp)
    bpy.ops.oldbones.look_at_lens_flare()
    lamp.location.x, lamp.color = 5, (1, 0, 0, 1)
    stand(lamp, (3, -4, 1))
    activate(bpy.context.scene.camera)
    assert not [each for each in export_file(path).warnings if "Camera" in each or "left" in each]
    assert path.read_bytes() == FILE


@pytest.mark.parametrize(
    ("field", "value", "line"),
    [
        ("texture", "new.tga", "texName=string:new.tga"),
        ("type_choice", "2", "type=enum;FT_CORONA;FT_GLOW;FT_FLARE:2"),
        ("size", 0.3, "size=float:0.30"),
        ("alpha", 123.4, "alpha=float:123.4"),
        ("range_min", -50, "rangeMin=float:-50"),
        ("position_scale", 1.5, "posScale=float:1.5"),
    ],
)
def test_editing_one_field_changes_one_line(lamp, path, field, value, line):
    setattr(lamp.oldbones.gothic_flares[1], field, value)
    pairs = zip(FILE.decode().split("\n"), exported(path).decode().split("\n"), strict=True)
    assert [new.strip() for old, new in pairs if old != new] == [line]


def test_a_size_typed_as_a_whole_number_takes_a_fraction(path):
    path.write_bytes(FILE.replace(b"size=float:0.70", b"size=int:1"))
    import_file(path).objects[0].oldbones.gothic_flares[1].size = 1.5
    assert exported(path) == FILE.replace(b"0.70", b"1.5")


@pytest.mark.windows
def test_flares_are_added_removed_and_reordered_with_their_own_text(lamp, path):
    press(lamp, "UP", 1)
    press(lamp, "REMOVE", 2)
    press(lamp, "ADD", 2)
    lamp.oldbones.gothic_flares[3].texture = "new.tga"
    press(lamp, "REMOVE", 1)
    added = flare("new.tga", 2, "1")
    assert exported(path).replace(b".000000", b"") == archive(
        effect("LAMP", GLOW, OPPOSITE, added), MOON
    )


def test_effects_are_copied_renamed_and_removed(lamp, path):
    activate(lamp)
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    assert any("LAMP" in each for each in export_file(path).warnings)
    copy.name = "FIRE"
    press(copy, "REMOVE", 0)
    assert len(seen(lamp)[1]) == 4
    activate(bpy.data.objects["MOON"])
    bpy.ops.oldbones.remove_lens_flare()
    assert exported(path) == archive(LAMP, effect("FIRE", GLOW, CENTRE, OPPOSITE))


def test_a_file_is_made_from_nothing(path):
    bpy.ops.mesh.primitive_cube_add()
    with pytest.raises(FormatError, match="Add > Gothic Lens Flare"):
        export_file(path)
    for _ in range(2):
        bpy.ops.oldbones.add_lens_flare()
    obj = bpy.context.object
    press(obj, "ADD", 0)
    obj.oldbones.gothic_flares[1].texture = "ring.tga"
    assert seen(obj)[2] == [1, 1]
    warnings = "\n".join(export_file(path).warnings)
    assert '"Cube" is left out' in warnings and "has no texture" in warnings
    assert zen.summarise(read(path))["effects"] == {"EFFECT_1": 1, "EFFECT_2": 2}
    assert b"numFlares=int:2\r\n" in path.read_bytes()


def test_another_archive_opens_with_a_note_beside_other_models(lamp, tmp_path):
    other = tmp_path / "vobs.zen"
    data = f"{HEADER.format(1)}[% zCVob 1 0]\n\tpack=int:0\n[]\n".encode()
    other.write_bytes(data)
    (note,) = import_file(other).report.findings
    assert note.severity == "note" and "no lens flares" in note.message
    assert exported(tmp_path / "out.zen") == data
    activate(lamp)
    assert exported(tmp_path / "out.zen") == FILE


def test_damaged_archives_are_refused_or_come_back_the_same(path):
    accepted = 0
    for data in mutations(FILE, seed=1, count=40, text=True):
        clear()
        path.write_bytes(data)
        before = inventory()
        try:
            import_file(path)
        except FormatError:
            assert inventory() == before
            continue
        accepted += 1
        assert exported(path.with_name("out.zen")) == data
    assert accepted


def test_the_panel_keeps_off_another_games_model():
    bpy.ops.oldbones.add_lens_flare()
    assert LensFlarePanel.poll(bpy.context)
    import_file(Path(oldbones.__file__).parent / "examples" / "bow.nif")
    assert not LensFlarePanel.poll(bpy.context)


def test_a_missing_texture_is_reported_once(path):
    assert "star.tga" in import_file(path).report.warnings[0]
    bpy.data.objects["LAMP"].oldbones.gothic_flares[3].texture = "typo.tga"
    (missing,) = filter(None, (each.missing_texture for each in export_file(path).findings))
    assert missing == "typo.tga"
