"""A whole A3D file."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .... import text
from ....errors import FormatError
from .hierarchy import Parents, depth_first, link, resolve_parents
from .parts import Component
from .tree import Block, Node
from .values import ComponentValues, read_values


@dataclass
class Document:
    root: Block = field(default_factory=lambda: Block("", indent=""))
    line_end: str = "\r\n"
    bom: bool = False
    final_line_end: bool = True

    @property
    def components(self) -> tuple[Component, ...]:
        return tuple(map(Component, self.root.blocks(Component.KEY)))

    def values(self) -> list[ComponentValues]:
        """What the components say now: much quicker than asking each, and not changed by edits."""
        return read_values(self.root.blocks(Component.KEY))

    def parents(self) -> list[int | None]:
        """For each component, the index of its parent, or None."""
        return resolve_parents(self.components)

    def add(self, *added: Component, parent: Component | None = None) -> None:
        components = self.components
        index = None if parent is None else components.index(parent)
        self.arrange([*components, *added], self.parents() + [index] * len(added))

    def remove(self, *removed: Component) -> None:
        """Remove components together with their descendants."""
        components, parents, gone = self.components, self.parents(), set(removed)
        for index in depth_first(components, parents):
            if (parent := parents[index]) is not None and components[parent] in gone:
                gone.add(components[index])
        kept = [index for index, component in enumerate(components) if component not in gone]
        self.arrange(*_selected(components, parents, kept))

    def rename(self, component: Component, name: str) -> None:
        """Rename a component and the links to it."""
        parents = self.parents()
        component.name = name
        self.arrange(self.components, parents)

    def arrange(self, components: Sequence[Component], parents: Parents) -> None:
        """Make these the file's components, in this tree, repairing only the links that are wrong.

        It takes one pass over the file, so make many changes in one call. Where repeated names
        would make this order ambiguous, each component is moved behind its parent.
        """
        order = depth_first(components, parents)
        link(components, parents)
        if _misplaced(components, parents):
            components, parents = _selected(components, parents, order)
            if misplaced := _misplaced(components, parents):
                name = text.shown(misplaced.parent)
                raise FormatError(f"the name {name} does not tell which parent is meant. Rename it")
        self._place(components)

    def _place(self, components: Sequence[Component]) -> None:
        """What stands between components stays before the next that is kept; the header, on top."""
        old, kept = set(self.components), set(components)
        header: list[Node] | None = None
        before: dict[Component, list[Node]] = {}
        between: list[Node] = []
        for node in self.root.children:
            if not isinstance(node, Block) or Component(node) not in old:
                between.append(node)
            elif header is None:
                header, between = between, []
            elif Component(node) in kept:
                before[Component(node)], between = between, []
        body = [node for each in components for node in (*before.get(each, ()), each.block)]
        self.root.children = between + body if header is None else header + body + between


def _selected(
    components: Sequence[Component], parents: Parents, indices: list[int]
) -> tuple[list[Component], list[int | None]]:
    moved: dict[int | None, int] = {old: new for new, old in enumerate(indices)}
    return [components[old] for old in indices], [moved.get(parents[old]) for old in indices]


def _misplaced(components: Sequence[Component], parents: Parents) -> Component | None:
    """The first component that would be read back under another parent."""
    found = zip(components, parents, resolve_parents(components), strict=True)
    return next((component for component, meant, read in found if meant != read), None)
