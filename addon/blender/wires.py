"""Following a shader's links as a renderer does: through groups, reroutes and muted nodes."""

from typing import Any, NamedTuple


class Wires:
    """The links of a node tree, as it is used by one group node."""

    def __init__(self, tree: Any, group: "Plug | None" = None) -> None:
        self.tree = tree
        self.group = group
        self.sources = {
            link.to_socket: link.from_socket
            for link in tree.links
            if link.is_valid and not link.is_muted
        }
        self._inner: dict[Any, Wires] = {}

    def inside(self, output: Any) -> "Wires":
        """Those within the group node that has this output."""
        if (node := output.node) not in self._inner:
            self._inner[node] = Wires(node.node_tree, Plug(output, self))
        return self._inner[node]


class Plug(NamedTuple):
    """Where a value comes from: an output of a node that does work, or an input without a link."""

    socket: Any
    wires: Wires
    kind: str = ""
    """The type of the node; empty for a plain value."""

    @property
    def node(self) -> Any:
        return self.socket.node

    @property
    def value(self) -> Any:
        return self.socket.default_value

    def input(self, key: str | int) -> "Plug":
        """What feeds one of the node's inputs."""
        return source_of(self.socket.node.inputs[key], self.wires)

    def inputs(self) -> list["Plug"]:
        """What feeds each input that the node shows."""
        return [source_of(each, self.wires) for each in self.node.inputs if each.enabled]


def source_of(socket: Any, wires: Wires) -> Plug:
    while (output := wires.sources.get(socket)) is not None:
        node, beyond = output.node, wires
        kind = node.type
        if node.mute:
            passing = (link.from_socket for link in node.internal_links if link.to_socket == output)
            further = next(passing, None)
        elif kind == "REROUTE":
            further = node.inputs[0] if node.inputs[0] in wires.sources else None
        elif kind == "GROUP" and node.node_tree:
            beyond = wires.inside(output)
            ends = (each for each in beyond.tree.nodes if each.type == "GROUP_OUTPUT")
            further = _twin(output, next((each for each in ends if each.is_active_output), None))
        elif kind == "GROUP_INPUT" and wires.group:
            further, beyond = _twin(output, wires.group.node), wires.group.wires
        else:
            return Plug(output, wires, "" if kind in ("RGB", "VALUE") else kind)
        if further is None:
            break
        socket, wires = further, beyond
    return Plug(socket, wires)


def _twin(output: Any, node: Any) -> Any:
    """The input that stands for the same socket of a group on its other side."""
    inputs = node.inputs if node else ()
    return next((each for each in inputs if each.identifier == output.identifier), None)


def surface_output(tree: Any) -> Any:
    """The Surface input of the Material Output that the viewport uses, if there is one."""
    output = tree.get_output_node("EEVEE") or tree.get_output_node("CYCLES")
    return output.inputs[0] if output else None
