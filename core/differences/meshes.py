"""What differs between two meshes."""

from collections.abc import Mapping

import numpy as np

from ..report import counted
from ..scene import Floats, Ints, Mesh, Skin
from .change import Change, Changes, changed_rows, distances, evidence_of, printable, value_change
from .matching import Matching, match


def pair_morphs(old: Mesh, new: Mesh) -> Matching:
    """Where a file stores no names, they only say where a morph stands, so content comes first."""
    return match(
        old.morphs,
        new.morphs,
        lambda morph: (morph.name, morph.offsets.tobytes()),
        lambda morph: morph.offsets.tobytes(),
        lambda morph: morph.name,
    )


def mesh_changes(place: str, old: Mesh, new: Mesh, nodes: Mapping[int, int]) -> Changes:
    """`nodes` gives the new id of each old node."""
    yield from value_change(place, "vertices", len(old.positions), len(new.positions))
    yield from value_change(place, "triangles", len(old.triangles), len(new.triangles))
    yield from value_change(place, "UV sets", len(old.uvs), len(new.uvs))
    same_vertices = len(old.positions) == len(new.positions)
    if same_vertices:
        yield from _moved(place, "", old.positions, new.positions)
        if old.skin and new.skin:
            yield from _weights(place, old.skin, new.skin, nodes)
    for what in ("normals", "colours", "skin"):
        had, has = (getattr(mesh, what) is not None for mesh in (old, new))
        if had != has:
            yield Change(place, f"{what} {'added' if has else 'removed'}")
    if len(old.triangles) == len(new.triangles):
        if len(faces := changed_rows(old.triangles, new.triangles)):
            evidence = evidence_of(old.triangles[faces], new.triangles[faces])
            yield Change(place, f"{counted(len(faces), 'triangle')} joined differently", evidence)
        else:
            yield from _corners(place, old, new)
    yield from _morphs(place, old, new, same_vertices)


def _vertices(count: int) -> str:
    return counted(count, "vertex", "vertices")


def _moved(place: str, prefix: str, old: Floats, new: Floats) -> Changes:
    if len(rows := changed_rows(old, new)):
        before, after = old[rows], new[rows]
        text = f"{_vertices(len(rows))} moved, at most {distances(before, after).max():.3g}"
        yield Change(place, prefix + text, evidence_of(before, after))


def _corners(place: str, old: Mesh, new: Mesh) -> Changes:
    tables = [("normals", old.normals, new.normals), ("colours", old.colours, new.colours)]
    for number, uvs in enumerate(zip(old.uvs, new.uvs, strict=False), 1):
        tables.append((f"UVs of set {number}" if number > 1 else "UVs", *uvs))
    for what, before, after in tables:
        if before is None or after is None or before.shape != after.shape:
            continue
        if len(rows := changed_rows(before, after)):
            count = len(np.unique(old.triangles.ravel()[rows]))
            evidence = evidence_of(before[rows], after[rows])
            yield Change(place, f"{what} changed at {_vertices(count)}", evidence)


def _weights(place: str, old: Skin, new: Skin, nodes: Mapping[int, int]) -> Changes:
    used, where = np.unique(old.bones.ravel(), return_inverse=True)
    renumbered: Ints = np.array([nodes.get(bone, -1) for bone in used.tolist()], np.int32)
    old = Skin(renumbered[where].reshape(old.bones.shape), old.weights)
    width = max(old.bones.shape[1], new.bones.shape[1])
    before, after = old.widened(width).by_bone(), new.widened(width).by_bone()
    reassigned = changed_rows(before.bones, after.bones)
    if len(rows := np.union1d(reassigned, changed_rows(before.weights, after.weights))):
        evidence = evidence_of(before.weights[rows], after.weights[rows])
        yield Change(place, f"weights changed at {_vertices(len(rows))}", evidence)


def _morphs(place: str, old: Mesh, new: Mesh, same_vertices: bool) -> Changes:
    pairs, removed, added = pair_morphs(old, new)
    for before, after in ((old.morphs[i], new.morphs[j]) for i, j in pairs):
        label = f"morph {printable(after.name)}"
        yield from value_change(place, "morph renamed", before.name, after.name)
        if same_vertices:
            yield from _moved(place, f"{label}: ", before.offsets, after.offsets)
    yield from (Change(place, f"morph {printable(old.morphs[i].name)} removed") for i in removed)
    yield from (Change(place, f"morph {printable(new.morphs[j].name)} added") for j in added)
