"""OpenMW draws new materials as Blender shows them. All go through one run of it."""

import bpy
import numpy as np
import pytest
from engine.stage import Job, look
from oldbones.addon import export_file
from oldbones.addon.build import flipbook
from support.blender import clear
from support.morrowind_edits import add_cube
from support.shaders import BLUE, GREEN, RED, Wiring, picture

pytestmark = pytest.mark.openmw

WATCH = (0.3, 0.3, 0.3)
PLACE = {"Location": (0.2, 0.1, 0), "Scale": (2, 3, 1)}


def glowing(w, colour):
    """Lit by itself, so that the room's light does not count."""
    w.feed(w.node("Emission", colour), w.output.inputs[0])


def quarters():
    image = picture("quarters", size=(16, 16))
    pixels = np.kron([[RED, GREEN], [BLUE, (1, 1, 1, 1)]], np.ones((8, 8, 1)))
    image.pixels = pixels.ravel().tolist()
    return image


def mapped(w):
    mapping = w.node("Mapping", w.uvs(), PLACE["Location"], None, PLACE["Scale"])
    w.feed(image := w.image(quarters(), mapping))
    w.feed(w.mix("MULTIPLY", 1, image, (1, 1, 1, 1)), "Emission Color")
    w.feed(1, "Emission Strength")
    return mapping


def keyed(w):
    mapping = mapped(w)
    for name in PLACE:
        for frame in (0, 24):
            mapping.inputs[name].keyframe_insert("default_value", frame=frame)


def grey(w):
    shade = (0.2158605, 0.2158605, 0.2158605, 1)
    w.feed((0, 0, 0, 1))
    w.feed(shade, "Emission Color")
    w.feed(1, "Emission Strength")


def decal(w):
    crest = w.image(picture("crest", BLUE))
    glowing(w, w.mix("MIX", crest.outputs["Alpha"], w.image(picture("wood", RED)), crest))


def mirror(w):
    w.feed((0, 0, 0, 1))
    bpy.ops.oldbones.add_texture(role="environment")
    bpy.data.images["Surface environment"].generated_color = GREEN


def flipping(w):
    frames = [picture(f"frame{at}", colour) for at, colour in enumerate((RED, GREEN, BLUE))]
    w.feed(w.image(frames[0]))
    w.material.oldbones.frame_rate = 3
    flipbook.set_frames(w.material, frames)


def pulsing(w):
    w.feed((0, 0, 0, 1))
    w.feed(1, "Emission Strength")
    for frame, colour in {0: RED, 31: BLUE}.items():
        w.feed(colour, "Emission Color")
        w.shader.inputs["Emission Color"].keyframe_insert("default_value", frame=frame)


@pytest.fixture(scope="module")
def pictures(registered, openmw, tmp_path_factory):
    """For each function above, what the engine showed at each look."""
    data, jobs = tmp_path_factory.mktemp("data"), []
    (data / "meshes").mkdir()
    wirings = (mapped, keyed, grey, decal, mirror, flipping, pulsing)
    for wire in wirings:
        clear()
        material = bpy.data.materials.new("Surface")
        material.use_nodes = True
        add_cube("Cube").data.materials.append(material)
        wire(Wiring(material))
        assert not export_file(data / f"meshes/{wire.__name__}.nif").warnings
        jobs.append(Job(f"{wire.__name__}.nif", watch=WATCH if wire in (flipping, pulsing) else ()))
    results = look(openmw, data, jobs)
    assert not [line for result in results for line in result.log]
    shown = ([sight.picture.astype(int) for sight in result.sights] for result in results)
    return dict(zip(wirings, shown, strict=True))


def middle(picture):
    return picture[len(picture) // 2 + 10, len(picture) // 2 + 10]


def test_the_room_is_as_bright_in_the_first_picture_as_in_the_last(pictures):
    assert pictures[mapped][0][0, 0].tolist() == pictures[pulsing][-1][0, 0].tolist()


def test_a_keyed_mapping_puts_the_texture_where_a_still_one_does(pictures):
    still, moving = pictures[mapped][0], pictures[keyed][0]
    assert all(
        (still.argmax(axis=2) == channel)[still.sum(axis=2) > 200].any() for channel in range(3)
    )
    assert (np.abs(still - moving).max(axis=2) > 40).mean() < 0.005


def test_a_colour_has_the_brightness_that_the_picker_shows(pictures):
    assert middle(pictures[grey][0]) == pytest.approx([128] * 3, abs=3)


def test_a_decal_and_an_environment_map_are_drawn(pictures):
    assert middle(pictures[decal][0]) == pytest.approx([0, 0, 255], abs=3)
    assert middle(pictures[mirror][0]) == pytest.approx([0, 255, 0], abs=3)


@pytest.mark.parametrize("wire", [flipping, pulsing])
def test_it_plays_by_itself(wire, pictures):
    assert np.ptp([middle(each) for each in pictures[wire]], axis=0).max() > 40
