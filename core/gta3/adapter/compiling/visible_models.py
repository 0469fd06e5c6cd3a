"""A district's visible models into their DFF and TXD files."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ....changes import Changes
from ....context import Context
from ....errors import FormatError, about_file
from ....scene import Material, Mesh, Node, NodeKind, Scene
from ....scene.flatten import transformed
from ....scene.transforms import IDENTITY, inverse
from ....text import listed, shown
from ... import installation, textures
from ...codecs import a3d, dff
from ...properties import MODEL, PART, TXD
from ..dff import build, to_scene
from ..district.aspects import PARTS
from ..district.geometry import joined
from ..district.models import District, Model
from ..district.placements import Placement, Shape
from ..reading.visible_models import companion_key, drawn_nodes, parse
from ..rows.names import for_row, without_suffix
from ..txd.writing import has_new_pixels, own_name, write_shared


def write_models(district: District) -> None:
    visible = [model for model in district.models if model.with_parts.parts]
    for model in visible:
        model.compare_placements(PARTS, district.report)
    by_txd: dict[str, list[Model]] = defaultdict(list)
    for model in visible:
        txd = TXD.of(model.with_attributes.node.properties) or TXD.default
        by_txd[for_row(txd, district.report).lower()].append(model)
    new: list[str] = []
    for txd, models in by_txd.items():
        own = [model for model in models if not _only_places(model, district)]
        names = _write_textures(own, f"{txd}.txd", district)
        for model in own:
            is_new = model.with_parts.renamed
            if (is_new or model.with_parts.parts_edited) and _write_dff(model, names, district):
                new += [model.name] * is_new
    if new:
        remedy = "pack the DFF and TXD files into an IMG, as Pack Mod Folder does"
        district.report.note(f"To play {listed(new)}, {remedy}")


def _only_places(model: Model, district: District) -> bool:
    """Whether it is a building that was given the name of another, which the game has."""
    lead = model.with_parts
    is_renamed = lead.renamed and not lead.parts_edited
    return is_renamed and textures.find_file(f"{model.name}.dff", district.context) is not None


def _write_textures(models: list[Model], file_name: str, district: District) -> dict[int, str]:
    """Gives the texture's name for each of their materials."""
    context, scene = district.context, district.source.changes.after
    ids = (id for each in models for part in each.with_parts.parts for id in part.mesh.materials)
    materials = [scene.materials[id] for id in dict.fromkeys(ids) if id]
    bases = {each.id: each.textures["base"] for each in materials if "base" in each.textures}
    if all(
        textures.split_name(base.name)[0] == file_name and not has_new_pixels(base)
        for base in bases.values()
    ):
        return {id: own_name(base) for id, base in bases.items()}
    path = textures.find_file(file_name, context) or _beside(file_name, context)
    with about_file(path):
        return write_shared(materials, path, context)


def _beside(file_name: str, context: Context) -> Path:
    # A model's name is text, and must not lead out of the folder.
    if any(letter in file_name for letter in '\\/:*?"<>|'):
        raise FormatError(f"no file can be named {shown(file_name)}. Rename the model or its TXD")
    return context.lookup.place(installation.own_folder(context), file_name)


def _write_dff(model: Model, names: dict[int, str], district: District) -> bool:
    """Returns whether that makes a difference."""
    lead, source, context = model.with_parts, district.source, district.context
    old_name = lead.was.name if lead.was else ""
    if isinstance(source.document, a3d.Document):
        old_name = without_suffix(old_name)
    stored = source.companions.get(companion_key(old_name)) if lead.old.parts else None
    file_name = f"{model.name}.dff"
    path = _beside(file_name, context)
    if stored and not lead.renamed:
        in_place = source.path is not None and source.path.parent == path.parent
        if in_place or stored[0] in installation.copies(context, file_name):
            path = stored[0]
    own = replace(context, path=path, replaying=True)
    with about_file(path):
        document = parse(stored[1], stored[0]) if stored else None
        before = to_scene(document, own, "_.txd") if document else Scene()
        edit = _Edit(lead, source.changes, before, model.name)
        local_names = {id: names[each] for id, each in edit.scene_ids.items() if each in names}
        document = build(Changes(before, edit.after), document, own, local_names)
        if stored and not lead.renamed and dff.serialise(document) == stored[1]:
            return False
    context.outputs[path] = document
    return True


class _Edit:
    """What the user did to a placement's meshes, as an edit of the DFF's own Scene."""

    def __init__(self, placement: Placement, changes: Changes, before: Scene, name: str) -> None:
        self.changes = changes
        self.before = before
        self.scene_ids: dict[int, int] = {}
        """For each material of the DFF, the map's."""
        sources = dict(zip(placement.old.parts, drawn_nodes(before), strict=True))
        for was, node in sources.items():
            assert was.mesh and node.mesh
            self.scene_ids |= zip(node.mesh.materials, was.mesh.materials, strict=True)
            # The map's arrays, by which the DFF's adapter tells what has not changed.
            node.mesh = replace(was.mesh, materials=node.mesh.materials, skin=node.mesh.skin)
        materials = before.materials | {id: self._material(id) for id in self.scene_ids}
        self.after = Scene(name, dict(before.nodes), materials)
        meshes: dict[Node, list[Mesh]] = {node: [] for node in sources.values()}
        main = next(iter(meshes), None) or Node(-1, name, "mesh")
        spaces = {
            node: IDENTITY if PART.of(was.properties) == MODEL else was.matrix
            for was, node in sources.items()
        }
        for part in placement.parts:
            # The game draws one mesh for each level, so new parts join the first.
            source = sources.pop(part.was) if part.was and part.was in sources else None
            home = source or main
            matrix = inverse(spaces.get(home, IDENTITY)) @ part.matrix
            meshes.setdefault(home, []).append(transformed(self._mesh(part, source), matrix))
        for node, own in meshes.items():
            kind: NodeKind = "mesh" if own else "empty"
            self.after.add(replace(node, kind=kind, mesh=joined(own) if own else None))

    def _mesh(self, part: Shape, source: Node | None) -> Mesh:
        mesh, old = part.mesh, source.mesh if source else None
        lines_up = old and mesh.in_file_order and len(mesh.positions) == len(old.positions)
        if old and old.skin and not lines_up:
            raise FormatError(f'"{part.label}" has bones. Open its DFF to change its faces')
        if old and part.was and part.was.mesh and mesh.materials == part.was.mesh.materials:
            slots = old.materials
        else:
            slots = [self._slot(id) for id in mesh.materials]
        return replace(
            mesh,
            materials=slots,
            skin=old.skin if old else None,
            morphs=[],
            in_file_order=mesh.in_file_order and old is not None,
        )

    def _slot(self, scene_id: int) -> int:
        id = next((id for id, each in self.scene_ids.items() if each == scene_id), 0)
        if scene_id and not id:
            id = -1 - len(self.scene_ids)
            self.scene_ids[id] = scene_id
            self.after.materials[id] = self._material(id)
        return id

    def _material(self, id: int) -> Material:
        material = self.changes.after.materials[self.scene_ids[id]]
        if id > 0 and material is self.changes.before.materials[material.id]:
            return self.before.materials[id]
        origins = (
            own for own, each in self.scene_ids.items() if own > 0 and each == material.origin
        )
        return replace(material, id=id, origin=next(origins, 0))
