import numpy as np
import pytest
from oldbones.core import read
from oldbones.core.context import Context
from oldbones.core.gothic.adapter import mdm
from oldbones.core.gothic.adapter.compiled.node_order import compiled_orders
from oldbones.core.gothic.adapter.compiled.skin import bind_matrices
from oldbones.core.gothic.codecs import mdh, skin
from oldbones.core.scene.transforms import affine, compose, from_axis_angle
from support.corpus import corpus_file


def test_a_mill_compiles_to_its_real_hierarchy_without_the_mesh_of_its_root():
    real = read(corpus_file("hierarchy0.mdh"))
    nodes = [(at, node.parent, node.name) for at, node in enumerate(real.nodes)]
    outlines = compiled_orders([*nodes, (len(nodes), 0, "zm_Frill")], -1)
    assert any(order.has_checksum(real.checksum) for order, _ in outlines)


def test_an_asc_that_stands_in_for_a_hierarchy_is_stored_without_its_samples():
    context = Context(corpus_file("ARMOR_WORKER.MDM"))
    scene = mdm.to_scene(read(context.path), context)
    ((path, data),) = context.companions.values()
    assert len(data) < path.stat().st_size / 20
    replay = Context(context.path, companions=context.companions, replaying=True)
    for each in (scene, mdm.to_scene(read(context.path), replay)):
        assert sum(node.kind == "bone" for node in each.nodes.values()) == 34


@pytest.mark.parametrize("points", [1, 2, 3, 9])
def test_a_skin_gives_away_its_bind_pose_and_the_hierarchy_settles_the_rest(points):
    """One or two points leave the child's turn open, so it follows its parent's."""
    turned = compose(np.array([5.0, 6, 7]), from_axis_angle(np.array([1.0, 2, 3]), 1.0), np.ones(3))
    step = affine(np.eye(3), np.array([0.0, 20, 0]))
    bound = np.array([turned, affine(np.eye(3), np.array([3.0, 0, 0])) @ turned @ step])
    weights = np.zeros(9 + points, skin.WEIGHT)
    weights["vertex"], weights["weight"], weights["node"][9:] = range(len(weights)), 1, 1
    weights["position"] = np.random.default_rng(1).uniform(-10, 10, (len(weights), 3))
    stored = skin.Skin(weights=weights)
    stored.mesh.positions = np.zeros((len(weights), 3))
    stored.mesh.positions = stored.posed(bound)
    hierarchy = mdh.Document(nodes=[mdh.Node(name="A"), mdh.Node(name="B", parent=0, matrix=step)])
    assert np.allclose(bind_matrices(hierarchy, [stored]), bound, atol=1e-3)
