from dataclasses import is_dataclass

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from oldbones.core.scene import Animation, Curve, Marker, Mesh, Node, Scene, Target, storage

PLAIN = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
ARRAYS = arrays.arrays(
    st.sampled_from(["f4", "f8", "i4", "?"]), arrays.array_shapes(min_side=0, max_side=3)
)
VALUES = st.recursive(
    PLAIN | ARRAYS | ARRAYS.map(np.transpose),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.lists(inner, max_size=4).map(tuple)
        | st.dictionaries(st.integers() | st.text(max_size=3), inner, max_size=3)
        | inner.map(lambda value: [value] * 12)
    ),
    max_leaves=12,
)


def spelt(value):
    """Tells 1 from 1.0 and True, 0.0 from -0.0, and a list from a tuple."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if is_dataclass(value):
        return type(value), spelt(vars(value))
    if isinstance(value, dict | list | tuple):
        members = value.items() if isinstance(value, dict) else value
        return type(value), [spelt(each) for each in members]
    return repr(value)


def stored(scene):
    return storage.unpack(*storage.pack(scene))


def test_a_stored_scene_keeps_its_values_and_shared_meshes():
    mesh = Mesh(np.arange(9.0).reshape(3, 3), np.array([[0, 1, 2]], np.int32))
    nodes = [Node(id, 'a"\n', "mesh", mesh=mesh, properties={"k": (1.5, 2.0)}) for id in (1, -2)]
    tracks = {Target(1, "morph", "x"): Curve(np.zeros(1), np.ones((1, 1)), "step")}
    animation = Animation(3, "walk", tracks, [Marker(0.1, "Start", 4)])
    scene = Scene("s", {node.id: node for node in [*nodes, Node(3, "")]}, {}, {3: animation})
    again = stored(scene)
    assert spelt(again) == spelt(scene)
    assert again.nodes[1].mesh is again.nodes[-2].mesh


def test_a_long_column_of_floats_comes_back_exactly():
    radii = [-0.0, float("inf"), *(number / 7 for number in range(40))]
    scene = Scene("", {id: Node(id, "", radius=each) for id, each in enumerate(radii, 1)})
    assert [repr(node.radius) for node in stored(scene).nodes.values()] == list(map(repr, radii))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(VALUES, max_size=12) | st.lists(st.sampled_from([0, False, 0.0, -0.0]), min_size=9))
def test_values_of_any_mix_come_back_exactly(values):
    nodes = {id: Node(id, "", properties={"k": value}) for id, value in enumerate(values, 1)}
    assert spelt(stored(Scene("", nodes))) == spelt(Scene("", nodes))
