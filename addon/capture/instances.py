"""The instances that Geometry Nodes, particles, or a mesh's vertices or faces make."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Object

from ...core.errors import FormatError
from ...core.scene import Floats, Mesh
from ...core.scene.limits import MAX_NODES
from ...core.scene.transforms import inverse
from .geometry import is_plain
from .mesh import read_surface
from .temporary_scene import Stage


class Instance(NamedTuple):
    source: Object | None
    """None for bare geometry."""
    name: str
    parent: int | None
    """The index of an earlier instance. None for one that hangs on the instancer."""
    matrix: Floats
    """Relative to that, in Blender's units."""
    mesh: Mesh | None
    """None where `source` has no shape, or has it in its own mesh data."""


def may_scatter(obj: Object) -> bool:
    return obj.instance_type in ("VERTS", "FACES") or any(
        each.type in ("NODES", "PARTICLE_SYSTEM") and each.show_viewport for each in obj.modifiers
    )


def scattered(obj: Object, finish: Callable[[Mesh, list[Any]], Mesh]) -> list[Instance]:
    """Parents first. `finish` gets each distinct mesh once, with its slots' materials."""
    with Stage() as stage:
        instancer = stage.copy(obj) if obj.hide_viewport else stage.show(obj)
        for child in obj.children if obj.instance_type != "NONE" else ():
            stage.show(child)
        graph = stage.evaluate()
        to_local = inverse(np.array(instancer.evaluated_get(graph).matrix_world))
        meshes: dict[object, Mesh] = {}
        found: dict[tuple[object, ...], Instance] = {}
        # Blender lists a curve's or a text's own surface as its first instance.
        skips = int(obj.type != "MESH")
        for each in graph.object_instances:
            if not each.is_instance or each.parent.original != instancer:
                continue
            shown, source = each.object, each.instance_object.original
            matrix = to_local @ np.array(each.matrix_world)
            if source == instancer:
                source = None
                if skips and shown.type == "MESH" and np.allclose(matrix, np.eye(4), atol=1e-5):
                    skips = 0
                    continue
            if shown.type not in ("MESH", "EMPTY") or not (source or shown.data):
                continue
            if source and source.hide_render and obj.instance_type != "NONE":
                continue
            mesh = None
            if shown.data and not (source and is_plain(source)):
                key = source, shown.data.as_pointer()
                if key not in meshes:
                    materials = [each and each.original for each in shown.data.materials]
                    meshes[key] = finish(read_surface(shown.data), materials)
                mesh = meshes[key]
            # The objects of one instanced collection differ only in the first of these numbers.
            first, *group = each.persistent_id
            instance = Instance(source, (source or obj).name, None, matrix, mesh)
            found[source, *group, 0 if (source, *group, 0) not in found else first + 1] = instance
            if len(found) > MAX_NODES:
                raise FormatError(f'"{obj.name}" makes over {MAX_NODES:,} instances')
    return _in_families(found)


def _in_families(found: dict[tuple[Any, ...], Instance]) -> list[Instance]:
    """Blender lists them flat. An object goes back under its parent where that came along."""
    keys = sorted(found, key=lambda key: _depth(key[0]))
    index = {key: at for at, key in enumerate(keys)}
    instances = []
    for key in keys:
        instance, source = found[key], key[0]
        if source and source.parent and (above := (source.parent, *key[1:])) in found:
            local = inverse(found[above].matrix) @ instance.matrix
            instance = instance._replace(parent=index[above], matrix=local)
        instances.append(instance)
    return instances


def _depth(obj: Object | None) -> int:
    return 1 + _depth(obj.parent) if obj else 0
