import bpy
import numpy as np
import pytest
from oldbones.addon import export_file, import_file
from oldbones.core import read
from oldbones.core.errors import FormatError
from oldbones.core.morrowind.codecs import nif
from support.blender import activate, clear, exported, go_to, save_and_reopen

pytestmark = pytest.mark.usefixtures("blender")


def blocks(path, cls):
    return [block for block in read(path).blocks if isinstance(block, cls)]


def system():
    return next(obj for obj in bpy.context.scene.objects if obj.oldbones.shows_particles)


def shown(seconds):
    """The place and width of each particle, in game units."""
    go_to(seconds)
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    rows = [
        (*each.matrix_world.translation, each.matrix_world.to_scale().x)
        for each in instances
        if each.is_instance
    ]
    return np.reshape(rows, (-1, 4)) * 100


@pytest.fixture
def flame(tmp_path):
    """A file with a flame, opened."""
    bpy.ops.oldbones.add_flame()
    bpy.context.object.location.z = 0.2
    path = tmp_path / "meshes/flame.nif"
    path.parent.mkdir()
    assert not export_file(path).warnings
    clear()
    import_file(path)
    return path


def test_a_flame_from_nothing_is_a_particle_system_and_no_geometry(flame):
    document = read(flame)
    (controller,) = blocks(flame, nif.NiParticleSystemController)
    particles, emitter = document.blocks[controller.target], document.blocks[controller.emitter]
    (holder,) = blocks(flame, nif.NiBSParticleNode)
    data = document.blocks[particles.data]
    assert holder.flags & 0x20
    assert holder.children == [controller.target]
    assert emitter.translation == pytest.approx((0, 0, 20))
    assert len(controller.particles) == len(data.vertices) == len(data.colors) >= 30 * 0.7
    assert not blocks(flame, nif.NiTriShape)
    (texture,) = blocks(flame, nif.NiSourceTexture)
    assert (flame.parents[1] / texture.file_name.replace("\\", "/")).is_file()


def test_unedited_particles_keep_their_bytes(flame, tmp_path):
    save_and_reopen(tmp_path)
    go_to(3)
    assert exported(flame.with_name("out.nif")) == flame.read_bytes()


@pytest.mark.parametrize(
    ("edit", "cls", "field", "value"),
    [
        ("morrowind_particle_speed = 9", nif.NiParticleSystemController, "speed", 9),
        ("morrowind_particle_tilt = 90", nif.NiParticleSystemController, "declination", np.pi / 2),
        ("morrowind_particle_shrink = 0.25", nif.NiParticleGrowFade, "fade_time", 0.25),
        ("morrowind_particle_gravity[0].strength = 2", nif.NiGravity, "strength", 2),
    ],
)
def test_one_edit_changes_one_number(flame, edit, cls, field, value):
    exec(f"settings.{edit}", {"settings": system().oldbones})
    data = exported(out := flame.with_name("out.nif"))
    assert getattr(blocks(out, cls)[0], field) == pytest.approx(value)
    differing = np.flatnonzero(np.frombuffer(data, "u1") != np.fromfile(flame, "u1"))
    assert np.ptp(differing) < 4


def test_rows_and_room_can_be_added_and_removed(flame):
    settings, out = system().oldbones, flame.with_name("out.nif")
    settings.morrowind_particle_gravity.clear()
    key = settings.morrowind_particle_colours.add()
    key.age, key.colour = 0.5, (0, 1, 0)
    settings.morrowind_particle_most = 100
    export_file(out)
    assert not blocks(out, nif.NiGravity)
    (colours,) = blocks(out, nif.NiColorData)
    assert colours.keys["time"] == pytest.approx([0, 0.3, 0.5, 1])
    assert colours.keys["value"][2].tolist() == [0, 1, 0, 1]
    assert len(blocks(out, nif.NiParticlesData)[0].sizes) == 100
    settings.morrowind_particle_most = 70_000
    with pytest.raises(FormatError, match="Most Particles"):
        export_file(out)


def test_a_duplicate_has_its_own_settings_and_the_material_is_editable(flame):
    activate(system())
    bpy.ops.object.duplicate()
    bpy.context.object.oldbones.morrowind_particle_gravity[0].strength = 50
    system().active_material.oldbones.alpha_mode = "BLEND"
    export_file(out := flame.with_name("out.nif"))
    assert sorted(each.strength for each in blocks(out, nif.NiGravity)) == [5, 50]
    assert {each.flags for each in blocks(out, nif.NiAlphaProperty)} == {0xED}


def test_the_preview_follows_time_settings_and_emitter(flame):
    first, later = shown(1), shown(1.25)
    assert 17 <= len(first) <= 21
    assert not np.array_equal(first[:10], later[:10])
    assert 20 <= first[:, 2].min() < 20.5
    assert 23 < first[:, 2].max() < 26
    assert 2 < first[:, 3].max() <= 2.8
    settings = system().oldbones
    settings.morrowind_particle_gravity[0].direction = (1, 0, 0)
    assert shown(1)[:, 0].max() > 1
    system().location.z += 1  # Their emitter stays.
    assert shown(1)[:, 2].max() < 26
    settings.morrowind_particle_emit_stop = 0.1
    assert len(shown(0.9)) == 0 < len(shown(1.2))


def test_a_new_flame_burns_where_it_stands():
    bpy.ops.oldbones.add_flame()
    bpy.context.object.location.x = 1
    assert shown(1)[:, 0].mean() == pytest.approx(100, abs=1)


def test_a_render_shows_the_flames_texture(tmp_path):
    bpy.ops.oldbones.add_flame()
    bpy.ops.object.camera_add(location=(0, -0.11, 0.02), rotation=(np.pi / 2, 0, 0))
    scene = bpy.context.scene
    scene.camera, scene.render.engine = bpy.context.object, "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising = 2, False
    scene.render.resolution_x = scene.render.resolution_y = 16
    scene.render.filepath = str(tmp_path / "flame.png")
    bpy.ops.render.render(write_still=True)
    pixels = np.reshape(bpy.data.images.load(scene.render.filepath).pixels, (16, 16, 4))
    assert pixels[5:9, 7:9, 0].min() > 0.5
    assert pixels[:, 0, :3].max() < 0.05


def test_the_viewport_has_a_picture_that_faces_each_way():
    bpy.ops.oldbones.add_flame()
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    picture = next(each.object.data for each in instances if each.is_instance)
    assert len({tuple(np.round(face.normal)) for face in picture.polygons}) == 6


def test_another_game_gets_no_geometry_of_it(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.oldbones.add_flame()
    export_file(tmp_path / "out.3ds")
    clear()
    import_file(tmp_path / "out.3ds")
    assert sum(len(mesh.polygons) for mesh in bpy.data.meshes) == 12


def add_row(table, **cells):
    row = getattr(system().oldbones, f"morrowind_particle_{table}").add()
    for name, value in cells.items():
        setattr(row, name, value)
    return row


def test_bombs_colliders_rotation_and_spawning_are_made_and_read_back(flame):
    add_row("bombs", pushes=1, strength=40, weakens=2, range=7, start=0.25)
    add_row("colliders", position=(0, 3, 4), normal=(0, 2, 0), width=8, length=6)
    add_row("colliders", shape=1, radius=9, bounce=0.25)
    settings = system().oldbones
    settings.morrowind_particle_rotates, settings.morrowind_particle_spin = True, 180
    settings.morrowind_particle_spawns, settings.morrowind_particle_spawn_count = True, 3
    data = exported(out := flame.with_name("out.nif"))
    (controller,) = blocks(out, nif.NiParticleSystemController)
    board, ball = (read(out).blocks[at] for at in read(out).chain(controller.particle_collider))
    (bomb,) = blocks(out, nif.NiParticleBomb)
    assert (bomb.symmetry_type, bomb.decay_type, bomb.decay, bomb.start_time) == (1, 2, 7, 0.25)
    assert (board.plane, board.x_axis, board.y_axis) == ((0, 1, 0, 3), (1, 0, 0), (0, 0, -1))
    assert (board.width, board.height, ball.radius, ball.bounce) == (8, 6, 9, 0.25)
    assert blocks(out, nif.NiParticleRotation)[0].speed == pytest.approx(np.pi)
    assert (controller.spawn_on_death, controller.spawn_multiplier) == (1, 3)

    clear()
    import_file(out)
    again = flame.with_name("again.nif")
    assert exported(again) == data
    settings = system().oldbones
    settings.morrowind_particle_colliders[0].bounce = 0.75
    differing = np.flatnonzero(np.frombuffer(exported(again), "u1") != np.frombuffer(data, "u1"))
    assert np.ptp(differing) < 4
    settings.morrowind_particle_colliders.clear()
    settings.morrowind_particle_bombs.clear()
    settings.morrowind_particle_rotates = settings.morrowind_particle_spawns = False
    settings.morrowind_particle_spawn_count = 1
    assert exported(again) == flame.read_bytes()


def test_too_many_offspring_are_refused(flame):
    system().oldbones.morrowind_particle_spawn_count = 70_000
    with pytest.raises(FormatError, match="Offspring"):
        export_file(flame.with_name("out.nif"))


def heights():
    return np.concatenate([shown(seconds)[:, 2] for seconds in (1, 1.3, 1.6)])


@pytest.mark.parametrize("cells", [{"position": (0, 0, 2)}, {"shape": 1, "radius": 2}])
def test_the_preview_bounces_off_a_collider(cells):
    bpy.ops.oldbones.add_flame()
    assert heights().max() > 4
    add_row("colliders", **cells)
    assert 1.8 < heights().max() < 2.01


def test_the_preview_passes_beside_a_collider():
    bpy.ops.oldbones.add_flame()
    add_row("colliders", position=(3, 0, 2), width=4)
    assert heights().max() > 4


def test_a_bomb_scatters_the_preview_once_it_goes_off():
    bpy.ops.oldbones.add_flame()
    system().oldbones.morrowind_particle_stop = system().oldbones.morrowind_particle_emit_stop = 4
    add_row("bombs", position=(-50, 0, 0), start=2, duration=0.5)
    assert shown(1.9)[:, 0].max() < 1
    assert shown(2.5)[:, 0].max() == pytest.approx(100 * 0.5**2 / 2, abs=1)
