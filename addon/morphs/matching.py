"""Where each vertex of one mesh lies on the surface of a similar one."""

from dataclasses import dataclass

import numpy as np
from mathutils.bvhtree import BVHTree
from mathutils.geometry import closest_point_on_tri

from ...core.scene import Floats, Ints
from .bending import bent

_FIT_POINTS = 600
_FIT_ROUNDS = 12
_SAME_SHAPE = 0.004
"""Surfaces that are this share of their size apart, on average, need no bending."""
_PROBE_DEPTH = 0.5
"""How far from a vertex towards the middle of one of its faces that face is looked for."""
_TEAR = 0.25
"""Offsets that differ by this share of a morph's largest belong to two sides of an opening."""


class Surface:
    def __init__(self, points: Floats, triangles: Ints) -> None:
        self.points = points.astype(np.float64)
        self.triangles = triangles
        self._tree = BVHTree.FromPolygons(points.tolist(), triangles.tolist(), all_triangles=True)

    def nearest(self, points: Floats) -> tuple[Floats, Ints]:
        """The nearest place on the surface to each point, and its triangle."""
        hits = [self._tree.find_nearest(point) for point in points.tolist()]
        places = np.array([hit[0][:] for hit in hits]).reshape(-1, 3)
        return places, np.array([hit[2] for hit in hits], np.intp)

    def sample(self) -> Floats:
        used = self.points[np.unique(self.triangles)]
        # Sorted, so that neither the order of the vertices nor their doubles at seams count.
        used = np.unique(used, axis=0)
        return used[:: len(used) // _FIT_POINTS + 1]


@dataclass(frozen=True)
class Fit:
    """Takes the target onto the source: a scale along each axis, then a shift."""

    scale: Floats
    shift: Floats

    def __call__(self, points: Floats) -> Floats:
        return points * self.scale + self.shift


AS_PLACED = Fit(np.ones(3), np.zeros(3))


def _fit_of_pairs(points: Floats, goals: Floats) -> Fit:
    spread, wanted = points.std(axis=0), goals.std(axis=0)
    overall = wanted.sum() / spread.sum() if spread.any() and wanted.any() else 1.0
    # A flat mesh says nothing about the scale across it.
    known = (spread > 1e-3 * spread.max()) & (wanted > 1e-3 * wanted.max())
    scale = np.where(known, wanted / np.where(known, spread, 1), overall)
    return Fit(scale, goals.mean(axis=0) - points.mean(axis=0) * scale)


def have_same_faces(source: Surface, target: Surface) -> bool:
    same_count = len(source.points) == len(target.points)
    return same_count and np.array_equal(source.triangles, target.triangles)


def best_fit(source: Surface, target: Surface) -> Fit:
    """Start from the bounds, then pull the two surfaces together."""
    if have_same_faces(source, target):
        return _fit_of_pairs(target.points, source.points)
    theirs, ours = source.sample(), target.sample()

    def pairs(fit: Fit) -> tuple[Floats, Floats]:
        back = target.nearest((theirs - fit.shift) / fit.scale)[0]
        return np.vstack([ours, back]), np.vstack([source.nearest(fit(ours))[0], theirs])

    def gap(fit: Fit) -> float:
        points, goals = pairs(fit)
        return float(np.linalg.norm(fit(points) - goals, axis=1).mean())

    low, high = (np.array([s.points.min(axis=0), s.points.max(axis=0)]) for s in (target, source))
    boxed = _fit_of_pairs(low, high)
    # Ears or horns widen the bounds along one axis alone.
    even = np.full(3, np.median(boxed.scale))
    starts = [AS_PLACED, boxed, Fit(even, high.mean(axis=0) - low.mean(axis=0) * even)]
    fit = start = min(starts, key=gap)
    for _ in range(_FIT_ROUNDS):
        fit = _fit_of_pairs(*pairs(fit))
    return min(start, fit, key=gap)


def _laid_over(source: Surface, target: Surface, fit: Fit) -> Floats:
    """The target's vertices, fitted and then bent onto the source."""
    points, theirs, ours = fit(target.points), source.sample(), fit(target.sample())
    gap = np.linalg.norm(source.nearest(ours)[0] - ours, axis=1).mean()
    size = np.ptp(theirs, axis=0).max()
    return bent(points, ours, theirs) if gap > _SAME_SHAPE * size > 0 else points


class Match:
    """Carries offsets from the source's vertices to the target's."""

    def __init__(self, source: Surface, target: Surface, *, line_up: bool) -> None:
        self.source = source
        self.fit = best_fit(source, target) if line_up else AS_PLACED
        self.by_order = have_same_faces(source, target)
        if not self.by_order:
            points = _laid_over(source, target, self.fit) if line_up else target.points
            self._nearest = self._weights(points, source.nearest(points)[1])
            self._own_side = self._weights(points, self._own_triangles(points, target.triangles))

    def _own_triangles(self, points: Floats, triangles: Ints) -> Ints:
        """Closed lips touch, so the nearest place may be on the wrong one. Their faces do not."""
        vertices = triangles.ravel()
        middles = points[triangles].mean(axis=1).repeat(3, axis=0)
        probes = points[vertices] + (middles - points[vertices]) * _PROBE_DEPTH
        places, found = self.source.nearest(probes)
        touching = self._closest(points[vertices], found)
        misses = np.linalg.norm(places - probes, axis=1)
        misses += np.linalg.norm(touching - points[vertices], axis=1)
        order = np.lexsort((misses, vertices))
        best = order[np.unique(vertices[order], return_index=True)[1]]
        result = self.source.nearest(points)[1]
        result[vertices[best]] = found[best]
        return result

    def _closest(self, points: Floats, triangles: Ints) -> Floats:
        corners = self.source.points[self.source.triangles[triangles]].tolist()
        pairs = zip(points.tolist(), corners, strict=True)
        return np.array([closest_point_on_tri(point, *triangle)[:] for point, triangle in pairs])

    def _weights(self, points: Floats, triangles: Ints) -> tuple[Ints, Floats]:
        """Three vertices of the source for each point, and the share of each."""
        vertices = self.source.triangles[triangles]
        spokes = self.source.points[vertices] - self._closest(points, triangles)[:, None]
        areas = np.linalg.norm(np.cross(np.roll(spokes, 1, 1), np.roll(spokes, 2, 1)), axis=2)
        areas = np.nan_to_num(areas) + 1e-30
        shares = areas / areas.sum(axis=1, keepdims=True)
        # Rounding must not move a vertex that a morph leaves alone.
        shares[shares < 1e-3] = 0
        return vertices, shares / shares.sum(axis=1, keepdims=True)

    def carry(self, offsets: Floats) -> Floats:
        if self.by_order:
            return offsets / self.fit.scale
        nearest, own_side = (
            (offsets[vertices] * shares[:, :, None]).sum(axis=1)
            for vertices, shares in (self._nearest, self._own_side)
        )
        # The nearest place is the same on both sides of a seam, which therefore stays shut.
        largest = np.linalg.norm(offsets, axis=1).max()
        torn = np.linalg.norm(nearest - own_side, axis=1, keepdims=True) > _TEAR * largest
        return np.where(torn, own_side, nearest) / self.fit.scale
