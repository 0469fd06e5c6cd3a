"""DAT items and maps."""

from dataclasses import replace

from ...changes import Changes
from ...context import Context
from ...errors import FormatError
from ...report import Report
from ...scene import Scene
from ..codecs import dat
from ..codecs.directory import Entry
from ..properties import BARRIER
from .levels import volumes
from .levels.meshes import MeshWriter
from .levels.parts import Part, parts
from .levels.reading import VOLUME_TYPES, level_scene

_VOLUMES = {kind: shape for shape, kind in VOLUME_TYPES.items()}
_CLASS_NAMES: dict[type, str] = {shape: name for name, shape in dat.CLASSES.items()}


def to_scene(document: dat.Document, context: Context) -> Scene:
    return level_scene([item.shape for item in document.objects], context)


def apply(changes: Changes, document: dat.Document | None, context: Context) -> dat.Document:
    old = document.objects if document else []
    stored = [item.shape for item in old]
    writer = MeshWriter(dat.Mesh, changes, stored, context.report)
    kept = {id: item for id, item in enumerate(old, 1) if isinstance(item.shape, dat.Unknown)}
    added = []
    for part in parts(changes, stored, writer.names, context.report):
        shapes = _shapes(part, writer, context.report)
        if part.id > 0 and part.old:
            kept[part.id] = replace(old[part.id - 1], shape=shapes.pop(0))
        added += [dat.Object(shape=shape, rank=len(old)) for shape in shapes]
    objects = [kept[id] for id in sorted(kept)] + added
    if not objects and (old or document is None):
        raise FormatError("there is no mesh with faces to export")
    document = document or dat.Document(names=[context.path.name])
    _follow_file_name(document, context)
    if not added and [type(item.shape) for item in objects] == list(map(type, stored)):
        _rename(document, objects)
    else:
        _list_anew(document, objects)
    return replace(document, objects=objects)


def _follow_file_name(document: dat.Document, context: Context) -> None:
    """The first name is the file's own."""
    old = context.source.path.name.lower() if context.source and context.source.path else None
    if document.names and document.names[0].lower() == old != context.path.name.lower():
        document.names[0] = context.path.name


def _shapes(part: Part, writer: MeshWriter[dat.Mesh], report: Report) -> list[dat.Shape]:
    # The file's own class stands, whatever words its name has.
    shape = _VOLUMES.get(part.type, dat.Mesh) if part.is_retyped else type(part.stored)
    if shape is dat.Mesh:
        meshes = writer.records(part)
        for mesh in meshes if part.is_retyped else ():
            mesh.flags = mesh.flags & ~dat.BARRIER_FLAG | dat.BARRIER_FLAG * (part.type == BARRIER)
        return list(meshes)
    is_own = isinstance(part.stored, shape)
    volume = replace(part.stored, name=part.name) if is_own else shape(name=part.name)  # type: ignore[type-var]
    assert isinstance(volume, volumes.Volume)
    old = part.old_mesh if is_own else None
    if old and part.mesh.positions is old.positions and part.mesh.in_file_order:
        return [volume]
    shown = part.mesh if old else replace(part.mesh, in_file_order=False)
    return [volumes.edited(volume, shown, report)]


def _rename(document: dat.Document, objects: list[dat.Object]) -> None:
    """An item lists its objects' names, and those are the ones that count."""
    classes = {item.entry.kind for item in objects}
    for old, new in zip(document.objects, objects, strict=True):
        index = old.entry.name_index
        is_listed = 0 < index < len(document.names) and index not in classes
        if is_listed and new.shape.name != old.shape.name:
            document.names[index] = new.shape.name


def _list_anew(document: dat.Document, objects: list[dat.Object]) -> None:
    """As PK_tools does. Only meshes make an item, and a map stays one."""
    was_map = any(not item.entry.name_index for item in document.objects)
    is_item = not was_map and all(
        isinstance(item.shape, dat.Mesh | dat.Unknown) for item in objects
    )
    names = document.names[:1] or [""]
    rows = [0] * len(objects)
    if is_item:
        own = [_listed_name(document, item) for item in objects]
        names += [own[0], _CLASS_NAMES[dat.Mesh], *own[1:]]
        rows = [1, *range(3, len(names))]
        kinds = {_CLASS_NAMES[dat.Mesh]: 2}
    else:
        kinds = {name: index for index, name in enumerate(dat.CLASSES, 1)}
        names += kinds
    for item, row in zip(objects, rows, strict=True):
        name = _CLASS_NAMES.get(type(item.shape), item.shape.name)
        while name not in kinds:
            # Some numbers stand for a class by themselves.
            if not dat.class_by_number(Entry(kind=len(names), name_index=row)):
                kinds[name] = len(names)
            names.append(name)
        item.entry = replace(item.entry, kind=kinds[name], name_index=row)
    document.names = names


def _listed_name(document: dat.Document, item: dat.Object) -> str:
    is_unknown = isinstance(item.shape, dat.Unknown)
    return dat.name_at(document.names, item.entry.name_index) if is_unknown else item.shape.name
