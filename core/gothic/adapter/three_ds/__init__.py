"""3DS: static meshes in world space, each an object of its own."""

from ....changes import Changes
from ....context import Context
from ....errors import FormatError
from ....scene import Node, Scene
from ....scene.flatten import is_identity, reduced, transformed
from ....text import TakenNames
from ...codecs import three_ds
from ...codecs.three_ds import Document
from ..names import unique
from .materials import MaterialWriter, material_ids, read_materials
from .meshes import edit_mesh, fitting_pieces, loses_normals, read_mesh, write_mesh


def to_scene(document: Document, context: Context) -> Scene:
    ids = material_ids(document)
    scene = Scene(context.path.stem, materials=read_materials(document, ids))
    for id, (own, mesh) in enumerate(document.meshes, 1):
        scene.add(Node(id, own.name, "mesh", mesh=read_mesh(mesh, ids)))
    return scene


def apply(changes: Changes, document: Document | None, context: Context) -> Document:
    nodes = [node for node in changes.after.nodes.values() if node.mesh]
    if not nodes and (document is None or document.meshes):
        raise FormatError("a 3DS needs a mesh, and there is none to export")
    document, report = document or Document.new(), context.report
    materials = MaterialWriter(document, changes, report)
    materials.write_edits()
    stored = dict(enumerate(document.meshes, 1))
    _remove(document, [stored[id][0] for id in stored.keys() - {node.id for node in nodes}])
    named = {
        node.id for node in nodes if node.id in stored and node.name == stored[node.id][0].name
    }
    taken = TakenNames(stored[id][0].name for id in named)
    worlds = changes.after.world_matrices()
    for node in nodes:
        assert node.mesh
        own, target = stored.get(node.id) or _add(document, unique(node.name, taken, report))
        if node.id in stored and node.id not in named:
            _rename(document, own, unique(node.name, taken, report))
        old = changes.before.nodes[node.id].mesh if node.id in stored else None
        (mesh, lost), world = reduced(node.mesh, uv_sets=1), worlds[node.id]
        # Import gives custom normals to the game's own meshes, which are no loss.
        if mesh.custom_normals and (node.id < 0 or not context.source) and loses_normals(mesh):
            lost.append("custom normals")
        if lost:
            report.warn(f'A 3DS cannot hold the {" and ".join(lost)} of "{node.name}"', node.name)
        if mesh is old and is_identity(world):
            continue
        if old and edit_mesh(target, mesh, old, world, materials):
            continue
        for number, piece in enumerate(fitting_pieces(transformed(mesh, world)), 1):
            if number > 1:
                _, target = _add(document, unique(f"{own.name}_{number}", taken, report))
                report.note(f'"{node.name}" is too large for one object, and is written as several')
            write_mesh(target, piece, materials)
    return document


def _add(document: Document, name: str) -> tuple[three_ds.Object, three_ds.Mesh]:
    own = document.ensure(three_ds.Editor).add(three_ds.Object(name=name))
    if keyframer := document.first(three_ds.Keyframer):
        keyframer.add(three_ds.ObjectNode()).add(three_ds.NodeHeader(name=name))
    return own, own.add(three_ds.Mesh(children=[three_ds.Axes()]))


def _rename(document: Document, own: three_ds.Object, name: str) -> None:
    for keyframer in document.all(three_ds.Keyframer):
        nodes = (node for node in keyframer.all(three_ds.ObjectNode) if node.name == own.name)
        if node := next(nodes, None):
            node.ensure(three_ds.NodeHeader).name = name
    own.name = name


def _remove(document: Document, objects: list[three_ds.Object]) -> None:
    if not objects:
        return
    editor, gone = document.ensure(three_ds.Editor), set(map(id, objects))
    editor.children = [child for child in editor.children if id(child) not in gone]
    names = {each.name for each in objects} - {each.name for each in editor.all(three_ds.Object)}
    for keyframer in document.all(three_ds.Keyframer):
        gone = {id(node) for node in keyframer.all(three_ds.ObjectNode) if node.name in names}
        keyframer.children = [child for child in keyframer.children if id(child) not in gone]
