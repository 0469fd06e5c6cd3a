from pathlib import Path

import numpy as np
import pytest
from oldbones.core.context import Context
from oldbones.core.gothic.adapter.asc import to_scene
from oldbones.core.gothic.codecs import asc
from oldbones.core.scene.posing import world_matrices
from oldbones.core.scene.transforms import compose, from_axis_angle

TICKS = np.arange(5) * 192


@pytest.mark.parametrize("scale", [1, 2, -1])
@pytest.mark.parametrize("scale_is_sampled", [True, False])
def test_nodes_stand_where_their_samples_put_them(scale, scale_is_sampled):
    chance, document, wanted = np.random.default_rng(1), asc.Document(), {}
    for name, parent in (("Bip01", None), ("Bip01 A", "Bip01"), ("Bip01 B", "Bip01 A")):
        node = document.add_node(name, parent, np.diag([scale, scale, scale, 1]))
        shifts, turns = chance.normal(size=(5, 3)) * 50, chance.normal(size=(5, 4)) * 3
        node.positions, node.rotations = (TICKS, shifts), (TICKS, turns)
        if scale_is_sampled:
            node.scales = [0], [[scale, scale, scale, 0, 0, 0, 0]]
        wanted[name] = compose(shifts, from_axis_angle(turns[:, :3], -turns[:, 3]), [scale] * 3)
    scene = to_scene(document, Context(Path("a.asc")))
    world = world_matrices(scene, scene.playing, np.arange(5) / 25)
    shown = {node.name: world[id] for id, node in scene.nodes.items() if node.kind == "bone"}
    for name, poses in wanted.items():
        np.testing.assert_allclose(shown[name], poses, atol=1e-6)
