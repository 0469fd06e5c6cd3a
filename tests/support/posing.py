"""Where vertices are at a given time, worked out without Blender."""

import numpy as np
from oldbones.core.scene import Target
from oldbones.core.scene.posing import world_matrices
from oldbones.core.scene.transforms import inverse, transform_points


def posed_vertices(scene, animation, time):
    """The vertices of each mesh in world space, by node."""
    times = np.array([time])
    world = {id: each[0] for id, each in world_matrices(scene, animation, times).items()}
    rest = scene.world_matrices()
    posed = {}
    for node in scene.nodes.values():
        if node.mesh is None:
            continue
        points = node.mesh.positions.astype(np.float64)
        for morph in node.mesh.morphs if animation else ():
            if animation and (curve := animation.tracks.get(Target(node.id, "morph", morph.name))):
                points = points + curve.sample(times)[0, 0] * morph.offsets
        points = transform_points((world if node.mesh.skin is None else rest)[node.id], points)
        if node.mesh.skin is not None:
            vertices, bones, weights = node.mesh.skin.influences()
            totals = np.bincount(vertices, weights, len(points))
            shifts = np.zeros_like(points)
            for bone in np.unique(bones).tolist():
                mine = (bones == bone) & (totals[vertices] > 0)
                own = points[vertices[mine]]
                shift = transform_points(world[bone] @ inverse(rest[bone]), own) - own
                share = weights[mine] / totals[vertices[mine]]
                np.add.at(shifts, vertices[mine], shift * share[:, None])
            points = points + shifts
        posed[node.id] = points
    return posed
