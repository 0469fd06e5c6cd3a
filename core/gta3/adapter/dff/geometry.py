"""Between a DFF's geometry and a mesh."""

from dataclasses import replace

import numpy as np

from ....errors import FormatError
from ....scene import Floats, Ints, Mesh
from ....scene.splitting import Split, split_at_seams
from ...codecs import dff
from ...codecs.dff_plugins import Batch, BinMesh
from ...codecs.renderware import Extension, plugin_of, version_of, with_plugin
from . import night_colours


def faces_of(geometry: dff.Geometry) -> tuple[Ints, Ints]:
    """The triangles and their slots. Many files have the true materials only in the bin mesh."""
    bin_mesh, rows = plugin_of(geometry.extension, BinMesh), geometry.data.triangles
    if not (bin_mesh and bin_mesh.batches):
        triangles = np.column_stack([rows["a"], rows["b"], rows["c"]])
        return triangles.astype(np.int32), rows["material"].astype(np.int64)
    parts = [_triangles(each.indices, bool(bin_mesh.strips & 1)) for each in bin_mesh.batches]
    slots = np.array([each.material for each in bin_mesh.batches], np.int64)
    return np.concatenate(parts).astype(np.int32), slots.repeat(list(map(len, parts)))


def _triangles(indices: Ints, is_strip: bool) -> Ints:
    if not is_strip:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    a, b, c = indices[:-2], indices[1:-1], indices[2:]
    triangles = np.column_stack([a, b, c])
    triangles[1::2, :2] = triangles[1::2, 1::-1].copy()
    return triangles[(a != b) & (b != c) & (a != c)]


def to_mesh(geometry: dff.Geometry, materials: list[int]) -> Mesh:
    data = geometry.data
    target = data.targets[0] if data.targets else dff.MorphTarget()
    triangles, slots = faces_of(geometry)
    corners = triangles.ravel()
    mesh = Mesh(
        np.zeros((0, 3), np.float32) if target.positions is None else target.positions,
        triangles,
        uvs=[each.take(corners, axis=0) for each in data.uvs],
        materials=materials,
    )
    if target.normals is not None:
        mesh.normals = target.normals.take(corners, axis=0)
    if data.colours is not None:
        mesh.colours = data.colours.take(corners, axis=0) / np.float32(255)
    if len(materials) > 1:
        mesh.face_slots = np.minimum(slots, len(materials) - 1).astype(np.int32)
    return mesh


def new_geometry(material_list: dff.MaterialList, stamp: int) -> dff.Geometry:
    lighting = (1.0, 1.0, 1.0) if version_of(stamp) < dff.GEOMETRY_LIGHTING_UNTIL else None
    data = dff.GeometryData(stamp=stamp, lighting=lighting)
    return dff.Geometry(
        stamp=stamp, data=data, material_list=material_list, extension=Extension(stamp=stamp)
    )


def reshaped(
    geometry: dff.Geometry, mesh: Mesh, old: Mesh | None, drawn_last: list[bool]
) -> tuple[dff.Geometry, Split]:
    """`old` is the geometry's mesh, if the two line up. `drawn_last` has an entry a slot."""
    split = split_at_seams(mesh)
    if (count := len(split.vertices)) > dff.MAX_VERTICES:
        raise FormatError(
            f"it has {count:,} vertices after splitting at seams; a DFF's geometry holds "
            f"{dff.MAX_VERTICES:,}. Split the mesh"
        )
    data = geometry.data
    if len(data.targets) > 1 and (old is None or count != len(old.positions)):
        raise FormatError(
            "its morph targets do not show in Blender, so its vertices can only be moved. "
            "Undo the change, or join it into a new object"
        )
    geometry = replace(geometry, data=_with_vertices(data, mesh, old, split))
    geometry = night_colours.carried_over(geometry, data, split.vertices if old else None)
    slots = np.minimum(mesh.slots(), max(len(drawn_last) - 1, 0))
    if (
        old
        and np.array_equal(split.triangles, old.triangles)
        and np.array_equal(slots, old.slots())
    ):
        return geometry, split
    return _with_faces(geometry, split.triangles, slots, drawn_last), split


def _with_vertices(
    data: dff.GeometryData, mesh: Mesh, old: Mesh | None, split: Split
) -> dff.GeometryData:
    own = data if old else dff.GeometryData()
    target = own.targets[0] if own.targets else dff.MorphTarget()
    uvs = [
        split.gather(uv, own.uvs[index] if index < len(own.uvs) else None)
        for index, uv in enumerate(mesh.uvs[: dff.MAX_UV_SETS])
    ]
    colours = normals = None
    if mesh.colours is not None:
        levels = np.rint(np.nan_to_num(mesh.colours).clip(0, 1) * 255).astype(np.uint8)
        colours = split.gather(levels, own.colours)
    if mesh.normals is not None:
        normals = split.gather(mesh.normals, target.normals)
    positions = mesh.positions[split.vertices]
    if old is None or mesh.positions is not old.positions:
        target = replace(target, sphere=_sphere(positions, target.sphere if old else None))
    flags = data.flags & ~(dff.COLOURS | dff.NORMALS)
    flags |= dff.COLOURS * (colours is not None) | dff.NORMALS * (normals is not None)
    if len(uvs) != len(data.uvs):
        flags &= ~(dff.ONE_UV_SET | dff.MORE_UV_SETS)
        flags |= (0, dff.ONE_UV_SET, dff.MORE_UV_SETS)[min(len(uvs), 2)]
        data = replace(data, uv_count=len(uvs))
    return replace(
        data,
        flags=flags,
        vertex_count=len(positions),
        colours=colours,
        uvs=uvs,
        targets=[replace(target, positions=positions, normals=normals), *own.targets[1:]],
    )


def _sphere(positions: Floats, old: tuple[float, ...] | None) -> tuple[float, ...]:
    """The old one for as long as it holds every vertex."""
    points = positions[np.isfinite(positions).all(axis=1)].astype(np.float64)
    if not len(points):
        return old or (0.0, 0.0, 0.0, 0.0)
    if old and np.linalg.norm(points - old[:3], axis=1).max() <= old[3] * (1 + 1e-5):
        return old
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    return (*centre.tolist(), float(np.linalg.norm(points - centre, axis=1).max()))


def _with_faces(
    geometry: dff.Geometry, triangles: Ints, slots: Ints, drawn_last: list[bool]
) -> dff.Geometry:
    rows = np.zeros(len(triangles), dff.TRIANGLE)
    rows["a"], rows["b"], rows["c"] = triangles.T
    rows["material"] = slots
    # The game draws the batches in turn, and glass must come after what is behind it.
    order = sorted(np.unique(slots).tolist(), key=lambda slot: drawn_last[slot : slot + 1])
    batches = [Batch(material=slot, indices=triangles[slots == slot].ravel()) for slot in order]
    bin_mesh = BinMesh(stamp=geometry.stamp, batches=batches)
    return replace(
        geometry,
        data=replace(geometry.data, flags=geometry.data.flags & ~dff.STRIPS, triangles=rows),
        extension=with_plugin(geometry.extension, BinMesh, bin_mesh, geometry.stamp),
    )
