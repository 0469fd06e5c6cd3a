"""The DFF files of a map's models, as meshes that all their placements share."""

import re
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from ....context import Context, by_extension
from ....errors import FormatError
from ....files.disk import in_archive
from ....scene import Material, Node, Scene
from ....scene.arrays import finite
from ....scene.flatten import is_identity
from ....scene.transforms import IDENTITY, inverse
from ....text import listed
from ... import installation
from ...codecs import dff
from ...properties import PART, VISIBLE
from ..dff import to_scene

parse = by_extension(dff=dff.parse)

_LEVEL = re.compile(r"_l\d$", re.IGNORECASE)


def companion_key(model: str) -> str:
    return f".dff {model.lower()}"


def drawn_nodes(scene: Scene) -> list[Node]:
    """Of a DFF: those that are seen from near come first."""
    return sorted(
        (node for node in scene.nodes.values() if node.mesh), key=lambda node: node.hidden
    )


class VisibleModels:
    def __init__(self, scene: Scene, context: Context) -> None:
        self.scene = scene
        self.context = context
        self._parts: dict[tuple[str, str], list[Node]] = {}
        self._materials: dict[Hashable, int] = {}
        self._missing: set[str] = set()
        self._repeated: set[str] = set()

    def parts(self, name: str, txd: str) -> list[Node]:
        """With their matrices in the model's space. Those for the distance are hidden."""
        key = name.lower(), txd.lower()
        if key not in self._parts:
            self._parts[key] = self._read(name, f"{txd.lower()}.txd")
        return self._parts[key]

    def _read(self, name: str, txd: str) -> list[Node]:
        try:
            document = self.context.companion(companion_key(name), lambda: self._find(name), parse)
        except FormatError as error:
            self.context.report.warn(f"Skipped {error}")
            return []
        if document is None:
            return []
        own = to_scene(document, self.context, txd)
        drawn, parts = drawn_nodes(own), []
        world = own.world_matrices() if len(drawn) > 1 else {}
        for node in drawn:
            assert node.mesh
            slots = [self._material(own.materials[id]) for id in node.mesh.materials]
            part = Node(0, node.name or name, "mesh", hidden=node.hidden)
            part.mesh = replace(node.mesh, materials=slots, skin=None)
            part.properties = {PART.key: VISIBLE}
            # A placement replaces the transform of the frame that the game draws.
            if world and not _LEVEL.search(node.name):
                matrix = finite(inverse(world[next(iter(own.nodes))]) @ world[node.id])
                part.matrix = IDENTITY if is_identity(matrix) else matrix
            parts.append(part)
        return parts

    def _find(self, name: str) -> Path | None:
        copies = list(installation.copies(self.context, f"{name}.dff"))
        if sum(map(in_archive, copies)) > 1:
            self._repeated.add(name)
        if not copies:
            self._missing.add(name)
        return next(iter(copies), None)

    def _material(self, material: Material) -> int:
        """Those that look alike are one, in whichever model."""
        looks = material.name, material.colour, material.opacity, material.vertex_colours
        key = *looks, *material.textures.values(), *material.properties.items()
        if key not in self._materials:
            id = self._materials[key] = len(self.scene.materials) + 1
            self.scene.materials[id] = replace(material, id=id)
        return self._materials[key]

    def report(self) -> None:
        report = self.context.report
        if self._missing:
            names = listed(sorted(self._missing))
            has_game = installation.LAYOUT.files(self.context).has_game
            remedy = "Add the mod that has them" if has_game else "Choose the Game Folder"
            report.note(f"No DFF was found for {names}. {remedy} in the preferences")
        if self._repeated:
            report.note(
                f"Several IMGs have {listed(sorted(self._repeated))}. The last one's is shown"
            )
