"""Every panel and menu entry draws, whatever is open."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import bpy
import pytest
from oldbones.addon import import_file, registration
from oldbones.addon.stored.declared import declared, row_key
from oldbones.addon.ui import active_model as overview
from oldbones.addon.ui import file_states, messages
from oldbones.addon.ui.dialogs import draw_options, extensions
from oldbones.addon.ui.sections import draw_properties, draw_sections
from oldbones.addon.ui.viewport import bring_into_view
from oldbones.core.formats import GAMES
from oldbones.core.report import Finding
from support import rigs
from support.blender import activate, meshes
from support.command import EXAMPLES
from support.corpus import CORPUS, corpus_file, needs_corpus
from support.every_format import write_samples
from support.gothic_text_samples import beetle
from support.layouts import EditorContext, Layout, draw

pytestmark = pytest.mark.usefixtures("blender")

SAMPLES = (
    "b_orc_f_head_01.nif",
    "r0_s-fish_blind.nif",
    "demon.pkmdl",
    "commented.a3d",
    "MEATBUG.MDS",
    "morph0.mmb",
    "lensFlare.zen",
    "*.wea",
)


def registered_classes(base):
    found = (cls for each in registration._modules() for cls in getattr(each, "CLASSES", ()))
    return [cls for cls in found if issubclass(cls, base)]


def draw_everything():
    """The names of the panels that showed something, with each kind of object active in turn."""
    kinds = {(obj.type, *obj.oldbones.keys()): obj for obj in bpy.context.view_layer.objects}
    shown = set()
    for obj in [None, *kinds.values()]:
        bpy.context.view_layer.objects.active = obj
        shown |= {cls for cls in registered_classes(bpy.types.Panel) if draw(cls)}
        for cls in registered_classes(bpy.types.Menu):
            draw(cls)
        for module in registration._modules():
            for _, entry in getattr(module, "MENUS", ()):
                entry(SimpleNamespace(layout=Layout(EditorContext())), EditorContext())
    return shown


@pytest.mark.parametrize(
    "mistake",
    [
        lambda layout: layout.prop(bpy.context.scene, "no_such_thing"),
        lambda layout: layout.operator("oldbones.no_such_thing"),
        lambda layout: layout.row().label(text="a", icon="NO_SUCH_THING"),
        lambda layout: setattr(layout.operator("oldbones.check"), "no_such_thing", 1),
    ],
)
def test_the_stand_in_layout_notices_mistakes(mistake):
    with pytest.raises(AssertionError, match="unknown"):
        mistake(Layout(EditorContext()))


def test_panels_draw_in_an_empty_scene_and_for_objects_from_no_file():
    assert bpy.types.OLDBONES_PT_file in draw_everything()
    rigs.tentacle()
    bpy.ops.object.camera_add()
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.data.materials.append(bpy.data.materials.new("Paint"))
    assert {bpy.types.OLDBONES_PT_bone, bpy.types.OLDBONES_PT_material} <= draw_everything()


@needs_corpus
def test_each_panel_shows_for_some_game_file():
    shown = draw_everything()
    for name in SAMPLES:
        path = min(CORPUS.rglob(name))
        if path.suffix.lower() in extensions():
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
            import_file(path)
            for page in ("messages", "check", "changes"):
                messages.write(page, "Done", [Finding("warning", "A long sentence " * 9)], "Job")
            shown |= draw_everything()
    assert set(registered_classes(bpy.types.Panel)) - shown == set()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("head.nif", {"animations", "text_keys", "morphs"}),
        ("beetle.asc", {"animations", "morphs"}),
        ("imp.pkmdl", {"animations"}),
        *((name, set()) for name in ("dock.a3d", "hall.wea", "flares.zen", "rock-c.tex")),
    ],
)
def test_the_sidebar_offers_only_what_the_file_can_have(name, expected, tmp_path):
    import_file(write_samples(tmp_path) / name)
    panels = ("animations", "text_keys", "morphs")
    assert {each for each in panels if draw(getattr(bpy.types, f"OLDBONES_PT_{each}"))} == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("sword.3ds", set()), ("kiosk.dff", set()), ("parkan/units.rlb/walker.msh", {"animations"})],
)
def test_the_sidebar_goes_by_the_format_and_not_by_the_game(name, expected):
    import_file(EXAMPLES / name)
    panels = ("animations", "text_keys", "morphs")
    assert {each for each in panels if draw(getattr(bpy.types, f"OLDBONES_PT_{each}"))} == expected


def test_the_file_panel_stays_still_while_it_waits_for_a_pause(monkeypatch):
    import_file(EXAMPLES / "sword.3ds")
    monkeypatch.setattr(file_states, "_QUICK", 60)
    file_states.refresh()
    before = draw(bpy.types.OLDBONES_PT_file)
    meshes()[0].location.x += 1
    bpy.context.view_layer.update()
    assert draw(bpy.types.OLDBONES_PT_file) == before
    file_states.refresh()
    assert draw(bpy.types.OLDBONES_PT_file) == [*before[:-1], "sword.3ds", "edited"]


def test_a_slow_model_waits_to_be_asked_even_after_another_was_active(monkeypatch):
    monkeypatch.setattr(file_states, "_slow", set())
    for name, quick in (("sword.3ds", 0), ("kiosk.dff", 60)):
        monkeypatch.setattr(file_states, "_QUICK", quick)
        import_file(EXAMPLES / name)
        file_states.refresh()
    assert file_states.refreshes_itself()
    activate(bpy.data.collections["sword"].objects[0])
    assert draw(bpy.types.OLDBONES_PT_file)[-1] == "oldbones.refresh_files"


@pytest.mark.parametrize(
    ("name", "shown", "hidden"),
    [
        ("a.3ds", set(), {"animations", "gothic_write_sources"}),
        ("a.MDS", {"animations", "gothic_write_sources"}, set()),
        ("a.mpk", set(), {"animations", "all_actions"}),
        ("a.dff", {"compress_textures"}, {"first_id", "all_three"}),
        ("a.ipl", {"compress_textures", "first_id"}, {"animations"}),
        ("a.rlb", {"animations", "entry"}, set()),
    ],
)
def test_the_export_dialog_has_the_options_of_its_format(name, shown, hidden):
    properties = bpy.context.window_manager.operator_properties_last("oldbones.export_file")
    layout = Layout(EditorContext())
    values = {"game": "", "animations": True, "properties": properties, "layout": layout}
    draw_options(SimpleNamespace(**values), ["animations"], "export_options", [Path(name)])
    assert (shown | hidden) & set(layout.drawn) == shown


def test_own_light_is_switched_on_before_its_colour_is_offered():
    bpy.ops.mesh.primitive_cube_add()
    material = bpy.data.materials.new("Paint")
    material.use_nodes = True
    bpy.context.object.data.materials.append(material)
    buttons = draw(bpy.types.OLDBONES_PT_material).count("oldbones.add_material_value")
    bpy.ops.oldbones.add_material_value(channel="emission")
    assert draw(bpy.types.OLDBONES_PT_material).count("oldbones.add_material_value") == buttons - 1
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    assert inputs["Emission Color"].default_value[:3] == (0, 0, 0)
    assert inputs["Emission Strength"].default_value == 1


def test_a_new_animation_shows_no_settings_of_other_games_than_its_models():
    import_file(EXAMPLES / "worm.pkmdl")
    bpy.ops.oldbones.new_animation(name="hop")
    drawn = draw(bpy.types.OLDBONES_PT_animations)
    assert "hop" in drawn
    assert not declared("animation").keys() & set(drawn)


def test_each_declared_property_draws_for_some_value_of_what_it_depends_on():
    groups = {
        "node": bpy.data.objects.new("Thing", None).oldbones,
        "material": bpy.data.materials.new("Paint").oldbones,
        "animation": bpy.data.actions.new("Walk").oldbones,
    }
    for owner, group in groups.items():
        for each in declared(owner).values():
            if each.shown_if:
                setattr(group, each.shown_if[0], each.shown_if[1][0])
            if each.columns:
                getattr(group, each.key).add()
            layout = Layout(EditorContext())
            draw_properties(layout, group, [each])
            assert any(name.startswith(each.key) for name in layout.drawn)


def test_an_imported_object_shows_its_own_games_sections_and_a_new_one_all():
    def headers(game):
        layout = Layout(EditorContext())
        draw_sections(layout, bpy.data.materials.new("Paint").oldbones, "material", game)
        return layout.drawn

    for game in GAMES.values():
        own = set(headers(game)) & declared("material").keys()
        assert all(key.startswith(game.key) for key in own)
        assert own <= set(headers(None))
    assert set(headers(None)) & declared("material").keys()


def test_rows_of_a_table_are_added_moved_and_removed():
    group = bpy.data.objects.new("Thing", None).oldbones
    table = next(each for each in declared("node").values() if each.columns)
    rows = getattr(group, table.key)

    def press(step):
        with bpy.context.temp_override(oldbones_group=group):
            bpy.ops.oldbones.edit_table(step=step, table=table.key, active=row_key(table))
        return [row.id for row in rows], getattr(group, row_key(table))

    for number in (1, 2, 3):
        press("ADD")
        rows[-1].id = number
    assert press("DOWN") == ([1, 2, 3], 2)
    assert press("UP") == ([1, 3, 2], 1)
    assert press("ADD") == ([1, 3, 0, 2], 2)
    assert press("REMOVE") == ([1, 3, 2], 1)


def test_selecting_and_moving_parts_does_not_search_the_scene_again(monkeypatch):
    import_file(corpus_file("demon.pkmdl"))
    name = bpy.context.object.animation_data.action.name
    activate(meshes()[0])
    bpy.context.view_layer.update()
    draw(bpy.types.OLDBONES_PT_animations)
    monkeypatch.setattr(overview, "find_clips", None)
    activate(meshes()[1])
    meshes()[1].location.x += 1
    bpy.context.view_layer.update()
    assert name in draw(bpy.types.OLDBONES_PT_animations)


def test_an_action_assigned_in_blenders_own_editor_shows_as_playing():
    import_file(corpus_file("demon.pkmdl"))
    animation = bpy.context.object.animation_data
    for action in bpy.data.actions:
        animation.action = action
        assert overview.overview().playing == (action.name,)


def test_every_operator_and_option_has_a_tooltip():
    for cls in registered_classes(bpy.types.Operator):
        assert cls.__doc__, cls
        known = getattr(bpy.ops.oldbones, cls.bl_idname.split(".")[1]).get_rna_type().properties
        for each in known if "INTERNAL" not in getattr(cls, "bl_options", ()) else ():
            if not each.is_hidden and each.identifier not in ("rna_type", "filepath"):
                assert each.description, (cls, each.identifier)


def test_disabling_leaves_nothing_behind_and_enabling_again_keeps_the_model(tmp_path):
    def traces():
        handlers = [each for each in bpy.app.handlers if isinstance(each, list)]
        menus = [bpy.types.TOPBAR_MT_file_import, bpy.types.MESH_MT_shape_key_context_menu]
        functions = [f for each in (*handlers, *(m.draw._draw_funcs for m in menus)) for f in each]
        owners = ("Object", "Scene", "WindowManager", "TimelineMarker", "Material")
        names = [name for owner in owners for name in dir(getattr(bpy.types, owner))]
        names += [*dir(bpy.types), *(each.__module__ for each in functions)]
        return sorted(name for name in names if "oldbones" in name.lower()), dir(bpy.ops.oldbones)

    path = corpus_file("demon.pkmdl")
    import_file(path)
    before = traces()
    registration.unregister()
    try:
        assert traces() == ([], [])
    finally:
        registration.register()
    assert traces() == before
    bpy.ops.oldbones.export_file(filepath=str(tmp_path / path.name))
    assert (tmp_path / path.name).read_bytes() == path.read_bytes()


@pytest.mark.skipif(bool(bpy.app.binary_path), reason="this is about the bpy module")
def test_a_script_that_never_unregisters_ends_cleanly():
    script = "import bpy, oldbones; oldbones.register(); oldbones.unregister(); oldbones.register()"
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 0


def test_a_scripts_animation_shows_only_the_fields_that_the_script_has(tmp_path):
    import_file(beetle(tmp_path))
    drawn = draw(bpy.types.OLDBONES_PT_animations)
    assert "gothic_script_next" in drawn
    assert not {"gothic_script_hold", "gothic_compiled_layer", "Compiled Animation"} & set(drawn)


def test_the_view_turns_to_a_model_only_if_that_is_out_of_sight():
    region = SimpleNamespace(view_perspective="PERSP", view_location=(0, 0, 1), view_distance=18)
    view = SimpleNamespace(region_3d=region, clip_end=1000)
    bpy.ops.mesh.primitive_cube_add()
    bring_into_view(view, meshes())
    assert (region.view_location, region.view_distance) == ((0, 0, 1), 18)
    meshes()[0].location.x, meshes()[0].scale = 2000, (400, 400, 400)
    bring_into_view(view, meshes())
    assert list(region.view_location) == [2000, 0, 0]
    assert 700 < region.view_distance < view.clip_end - 700
