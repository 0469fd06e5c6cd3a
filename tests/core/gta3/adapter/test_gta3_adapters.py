"""The adapters without Blender, on damaged files and on Scenes of other games."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oldbones.core import FormatError
from oldbones.core.changes import Changes
from oldbones.core.context import Context, Edit
from oldbones.core.formats import file_type, parse, serialise
from oldbones.core.gta3.adapter.rows.poses import Pose, matrices
from oldbones.core.scene import Mesh, Morph, Node, Scene
from oldbones.core.scene.transforms import affine
from support.gta3_samples import SAMPLES, SAVED_AS
from support.mutations import mutations

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def converted(data, source, target, edit=lambda node: node):
    source, target = Path(f"absent/dock{source}"), Path(f"absent/dock{target}")
    document = parse(data, source)
    before = file_type(source).role.adapter.to_scene(document, Context(source))
    nodes = {id: edit(node) for id, node in before.nodes.items()}
    changes = Changes(before, replace(before, nodes=nodes))
    context = Context(target, source=Edit(changes, document, source))
    if source != target:
        changes, document = Changes(Scene(), changes.after), None
    return serialise(file_type(target).role.adapter.apply(changes, document, context), target)


def nudged(node):
    return replace(node, matrix=node.matrix @ affine(np.eye(3) * 2, np.ones(3)))


@pytest.mark.parametrize("source", SAMPLES)
def test_a_damaged_file_that_opens_is_kept_and_can_be_edited_and_compiled(source):
    opened = 0
    for data in mutations(SAMPLES[source], seed=4, count=60, text=source != ".col"):
        try:
            parse(data, Path(f"dock{source}"))
        except FormatError:
            continue
        opened += 1
        assert converted(data, source, source) == data
        for target in SAMPLES:
            with suppress(FormatError):
                converted(data, source, target, nudged)
    assert opened > 5


@pytest.mark.parametrize("way", SAVED_AS)
def test_an_a3d_as_people_save_it_compiles_like_a_clean_one(way):
    for target in (".ipl", ".ide"):
        clean = converted(SAMPLES[".a3d"], ".a3d", target)
        assert converted(SAVED_AS[way](SAMPLES[".a3d"]), ".a3d", target).lower() == clean


scales = st.floats(0.01, 100) | st.floats(-100, -0.01)
quaternions = st.tuples(*[st.floats(-1, 1)] * 4).filter(lambda each: np.linalg.norm(each) > 0.1)
poses = st.builds(
    Pose, st.tuples(*[st.floats(-900, 900)] * 3), st.tuples(*[scales] * 3), quaternions
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(poses, poses)
def test_a_pose_spells_any_matrix_and_keeps_the_numbers_of_its_own(old, new):
    own, other = matrices([old, new])
    assert old.moved_to(own, 0) == old
    np.testing.assert_allclose(matrices([old.moved_to(other, 0)])[0], other, atol=1e-3)


@pytest.mark.parametrize(("shear", "refused"), [(0.5e-4, False), (1.5e-4, True)])
def test_a_slight_shear_is_refused_and_rounding_is_not(shear, refused):
    mesh = Mesh(np.eye(3, dtype=np.float32), np.array([[0, 1, 2]]), materials=[0])
    leaning = affine(np.array([[1, shear, 0], [0, 1, 0], [0, 0, 1]]), np.zeros(3))
    scene = Scene()
    scene.add(Node(-1, "wall", "empty", matrix=leaning))
    scene.add(Node(-2, "side", "mesh", -1, mesh=mesh))
    context = Context(Path("wall.ipl"))
    with pytest.raises(FormatError, match="sheared") if refused else nullcontext():
        file_type(context.path).role.adapter.apply(Changes(Scene(), scene), None, context)


def test_a_rigged_model_of_another_game_becomes_collision_and_the_rest_is_reported():
    points = np.eye(3, dtype=np.float32)
    mesh = Mesh(points, np.array([[0, 1, 2]]), materials=[0], morphs=[Morph("smile", points)])
    scene = Scene()
    scene.add(Node(-1, "statue", "armature"))
    scene.add(Node(-2, "arm", "bone", -1, affine(np.eye(3), np.array([0, 0, 2]))))
    scene.add(Node(-3, "hand", "mesh", -2, mesh=mesh))
    scene.add(Node(-4, "nothing", "mesh", -1, mesh=Mesh(points[:0], np.zeros((0, 3), int))))
    context = Context(Path("statue.col"))
    (model,) = (
        file_type(context.path).role.adapter.apply(Changes(Scene(), scene), None, context).models
    )
    assert (model.name, model.faces["indices"].tolist()) == ("statue", [[0, 2, 1]])
    assert model.vertices[:, 2].tolist() == [2, 2, 3]
    said = " ".join(context.report.warnings)
    assert all(word in said for word in ("bones", "shape keys", '"nothing"'))
