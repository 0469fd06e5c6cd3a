"""Edits to a mesh, put back in the file's own order of vertices and faces."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..scene import Floats, Ints, Mesh, Morph, Skin
from ..scene.arrays import Flags, rows_differ, same_bits, unit
from ..scene.mesh import Weld
from ..scene.splitting import NORMAL_NOISE, split_where_different
from .values import FLOAT32_NOISE, kept_list, merged, updated

_CORNER_NOISE = 1e-6


def merged_mesh(original: Mesh, baseline: Mesh, current: Mesh) -> Mesh:
    gained_normals = baseline.normals is None and current.custom_normals
    if not gained_normals and _is_untouched(baseline, current):
        return original
    current = replace(current, morphs=_identified_morphs(original, baseline, current))
    weld = baseline.weld
    reshaded = gained_normals or _any_smooth(current) != _any_smooth(baseline)
    if original.normals is None and not reshaded:
        current.normals = None
    if weld is None or not _lines_up(original, baseline, current, weld):
        return current
    moved = rows_differ(current.positions, baseline.positions)
    edit = _Edit(original, weld)
    positions = edit.vertices(original.positions, baseline.positions, current.positions, 0.0)
    uvs = [
        edit.corners(_at(original.uvs, index), _at(baseline.uvs, index), uv, _CORNER_NOISE)
        for index, uv in enumerate(current.uvs)
    ]
    # Blender holds fewer UV sets than a file can.
    uvs += original.uvs[len(baseline.uvs) :]
    colours = current.colours
    if colours is not None:
        # They go to linear and back, which not every machine rounds alike.
        noise = 2 * _CORNER_NOISE * np.maximum(np.abs(colours), 1)
        colours = edit.corners(original.colours, baseline.colours, colours, noise)
    elif baseline.colours is None:
        colours = original.colours
    return updated(
        original,
        positions=positions,
        normals=_normals(edit, baseline, current, moved),
        uvs=kept_list(original.uvs, uvs),
        colours=colours,
        materials=merged(original.materials, baseline.materials, current.materials),
        face_slots=_face_slots(original, baseline, current, weld),
        skin=_skin(original.skin, baseline.skin, current.skin, weld),
        morphs=_morphs(edit, baseline, current),
    )


def _is_untouched(baseline: Mesh, current: Mesh) -> bool:
    def arrays(mesh: Mesh) -> list[Floats | None]:
        skin = [mesh.skin.bones, mesh.skin.weights] if mesh.skin else []
        normals = None if baseline.normals is None else mesh.normals
        surface = [mesh.triangles, normals, mesh.colours, mesh.face_slots, mesh.flat, *mesh.uvs]
        return [mesh.positions, *surface, *skin, *(morph.offsets for morph in mesh.morphs)]

    def labels(mesh: Mesh) -> list[object]:
        return [mesh.materials, len(mesh.uvs), mesh.skin is None, [m.name for m in mesh.morphs]]

    return labels(baseline) == labels(current) and all(
        map(same_bits, arrays(baseline), arrays(current))
    )


class _Edit:
    """Writes changed rows of the shown mesh over the file's own."""

    def __init__(self, original: Mesh, weld: Weld) -> None:
        self.original = original
        self.weld = weld

    def vertices(self, own: Floats, old: Floats, new: Floats, noise: Floats | float) -> Floats:
        changed = np.abs(new - old) > noise
        if not changed.any():
            return own
        return np.where(changed[self.weld.shown], new[self.weld.shown], own)

    def corners(
        self, own: Floats | None, old: Floats | None, new: Floats, noise: Floats | float
    ) -> Floats:
        if own is None or old is None:
            own = np.zeros((self.original.triangles.size, new.shape[1]), np.float32)
            return self.put(own, np.ones(len(new), bool), new)
        changed = rows_differ(new, old, noise)
        return self.put(own, changed, new) if changed.any() else own

    def shown_corners(self) -> Ints:
        return (self.weld.faces[:, None] * 3 + np.arange(3)).ravel()

    def put(self, own: Floats, changed: Flags, new: Floats) -> Floats:
        shown = self.shown_corners()
        values = own.astype(np.result_type(own, new))
        values[shown[changed]] = new[changed]
        # Corners of faces that are not shown follow their vertex, or it would have to be split.
        vertex = self.original.triangles.ravel()
        leader = np.full(len(self.original.positions), -1)
        leader[vertex[shown[changed]]] = shown[changed]
        follows = leader[vertex] >= 0
        follows[shown] = False
        values[follows] = values[leader[vertex[follows]]]
        return values


def _at(tables: list[Floats], index: int) -> Floats | None:
    return tables[index] if index < len(tables) else None


def _any_smooth(mesh: Mesh) -> bool:
    return bool(len(mesh.triangles)) and (mesh.flat is None or not mesh.flat.all())


def _lines_up(original: Mesh, baseline: Mesh, current: Mesh, weld: Weld) -> bool:
    if len(current.positions) != len(baseline.positions) or len(weld.shown) != len(
        original.positions
    ):
        return False
    if not np.array_equal(current.triangles, baseline.triangles):
        return False
    # Back-to-back faces share the file's vertices only while the user moves them together.
    twins = weld.shown[weld.source]
    copies = np.flatnonzero(twins != np.arange(len(twins)))
    return not len(copies) or all(
        np.array_equal(table[copies], table[twins[copies]]) for table in current.vertex_tables()
    )


def _normals(edit: _Edit, baseline: Mesh, current: Mesh, moved: Flags) -> Floats | None:
    own, new = edit.original.normals, current.normals
    if new is None:
        return own
    if own is None or baseline.normals is None:
        return edit.corners(None, None, new, 0)
    changed = rows_differ(new, baseline.normals, NORMAL_NOISE)
    if not changed.any():
        return own
    # Moving a vertex bends each fan of faces round its neighbours differently. Corners that shared
    # a normal go on sharing one, or a plain move would split vertices.
    near = np.zeros(len(moved), bool)
    near[current.triangles[moved[current.triangles].any(axis=1)]] = True
    bent = near[current.triangles.ravel()]
    if current.flat is not None:
        bent &= ~np.repeat(current.flat, 3)
    count = len(edit.original.positions)
    split = split_where_different(edit.original.triangles, count, [(own, 0.0)])
    group = split.triangles.ravel()[edit.shown_corners()]
    bent &= np.bincount(group, changed)[group] > 0
    sums = np.stack([np.bincount(group, axis * bent) for axis in new.T], axis=1)
    new = np.where(bent[:, None], unit(sums)[group], new)
    return edit.put(own, changed | bent, new)


def _face_slots(original: Mesh, baseline: Mesh, current: Mesh, weld: Weld) -> Ints | None:
    new = current.slots()
    if np.array_equal(new, baseline.slots()):
        return original.face_slots
    slots = np.minimum(original.slots(), max(len(current.materials) - 1, 0))
    slots[weld.faces] = new
    return slots


def _skin(own: Skin | None, old: Skin | None, new: Skin | None, weld: Weld) -> Skin | None:
    if new is None:
        return own if old is None else None
    if own is None or old is None:
        return new.select(weld.shown)
    width = max(skin.bones.shape[1] for skin in (own, old, new))
    new = new.widened(width).by_bone()
    changed = new.repainted_since(old.by_bone())
    if not changed.any():
        return own
    result = own.widened(width)
    vertices = np.flatnonzero(changed[weld.shown])
    result.bones[vertices] = new.bones[weld.shown[vertices]]
    result.weights[vertices] = new.weights[weld.shown[vertices]]
    return result


def _morphs(edit: _Edit, baseline: Mesh, current: Mesh) -> list[Morph]:
    """Unless the whole list is the file's own, every morph in it says where it came from."""
    own = edit.original.morphs
    morphs = []
    reach = np.maximum(np.abs(baseline.positions), np.abs(current.positions))
    for morph in current.morphs:
        if morph.origin is None:
            offsets = morph.offsets[edit.weld.shown]
        else:
            old = baseline.morphs[morph.origin].offsets
            # Blender stores position + offset, so moving a vertex rounds its offsets anew.
            noise = FLOAT32_NOISE * (reach + np.abs(old))
            offsets = edit.vertices(own[morph.origin].offsets, old, morph.offsets, noise)
        morphs.append(Morph(morph.name, offsets, morph.origin))
    same = len(morphs) == len(own) and all(
        new.offsets is old.offsets and new.name == old.name
        for new, old in zip(morphs, own, strict=True)
    )
    return own if same else morphs


def _identified_morphs(original: Mesh, baseline: Mesh, current: Mesh) -> list[Morph]:
    """Shape keys hold no properties: they are matched by name, then by content."""
    free = dict(enumerate(baseline.morphs[: len(original.morphs)]))
    origins: dict[int, int] = {}

    def match(alike: Callable[[Morph, Morph], bool]) -> None:
        for index, morph in enumerate(current.morphs):
            if index not in origins:
                found = next((at for at, old in free.items() if alike(morph, old)), None)
                if found is not None:
                    origins[index] = found
                    del free[found]

    match(lambda new, old: new.name == old.name)
    match(lambda new, old: np.array_equal(new.offsets, old.offsets))
    if len(current.morphs) == len(baseline.morphs):
        # Renamed and reshaped at once, but still in its place.
        origins |= {index: index for index in free if index not in origins}
    morphs = []
    for index, morph in enumerate(current.morphs):
        origin = origins.get(index)
        name = morph.name
        if origin is not None:
            name = merged(original.morphs[origin].name, baseline.morphs[origin].name, name)
        morphs.append(Morph(name, morph.offsets, origin))
    return morphs
