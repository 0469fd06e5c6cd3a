"""What feeds a colour or an alpha input, in the terms of a game: a tint and layers of images."""

from collections.abc import Sequence
from typing import NamedTuple

from ..blender.wires import Plug

WHITE = (1.0, 1.0, 1.0)
_MOST_LAYERS = 12
_VERTEX_COLOURS = {"VERTEX_COLOR": "layer_name", "ATTRIBUTE": "attribute_name"}


class Layer(NamedTuple):
    use: str
    """How the image joins the others: "multiply", or else a role."""
    image: Plug


class Paint(NamedTuple):
    tint: tuple[float, ...] | None = None
    """The product of the plain colours, if there are any."""
    layers: tuple[Layer, ...] = ()
    attribute: str | None = None
    """The vertex colours that multiply it. Empty for those that render."""

    @property
    def colour(self) -> tuple[float, ...]:
        return self.tint or WHITE

    @property
    def is_plain(self) -> bool:
        return not self.layers and self.attribute is None

    @property
    def only_image(self) -> Plug | None:
        is_bare = len(self.layers) == 1 and self.colour == WHITE and self.attribute is None
        return self.layers[0].image if is_bare else None

    def times(self, other: "Paint") -> "Paint":
        return Paint(
            scaled(self.colour, other.colour) if self.tint or other.tint else None,
            (self.layers + other.layers)[:_MOST_LAYERS],
            other.attribute if self.attribute is None else self.attribute,
        )

    def under(self, *layers: Layer) -> "Paint":
        return self.times(Paint(layers=layers))


class Alpha(NamedTuple):
    opacity: float = 1.0
    image: Plug | None = None
    varies: bool = False
    threshold: float | None = None

    def times(self, other: "Alpha") -> "Alpha":
        if self.varies and other.threshold is not None:
            return self._replace(threshold=other.threshold)
        return Alpha(
            self.opacity * other.opacity,
            self.image or other.image,
            self.varies or other.varies,
            other.threshold if self.threshold is None else self.threshold,
        )


def scaled(a: Sequence[float], b: Sequence[float]) -> tuple[float, ...]:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


def number(plug: Plug) -> float | None:
    """Its value, if that is a plain one."""
    if plug.kind:
        return None
    value = plug.value
    return float(value) if isinstance(value, int | float) else sum(value[:3]) / 3


def triple(plug: Plug) -> tuple[float, ...]:
    value = plug.value
    return (float(value),) * 3 if isinstance(value, int | float) else tuple(value[:3])


def blend_type(plug: Plug) -> str:
    """Of a node that mixes two colours; otherwise empty."""
    kind = plug.kind
    is_mix = kind == "MIX_RGB" or (kind == "MIX" and plug.node.data_type == "RGBA")
    return plug.node.blend_type if is_mix else ""


class ColourReader:
    """Where the nodes do more than a game can, it keeps the nearest thing and notes the rest."""

    def __init__(self) -> None:
        self.unsupported: dict[str, None] = {}
        self._paints: dict[Plug, Paint] = {}
        self._alphas: dict[Plug, Alpha] = {}

    def note(self, cause: Plug | str) -> None:
        what = cause if isinstance(cause, str) else f"{cause.node.bl_label} node"
        self.unsupported[what] = None

    def paint(self, plug: Plug) -> Paint:
        if plug not in self._paints:
            self._paints[plug] = self._paint(plug)
        return self._paints[plug]

    def _paint(self, plug: Plug) -> Paint:
        kind = plug.kind
        if not kind:
            return Paint(triple(plug))
        if kind == "TEX_IMAGE":
            if plug.socket.type != "RGBA":
                self.note("alpha used as a colour")
            return Paint(layers=(Layer("multiply", plug),) if plug.node.image else ())
        if kind in _VERTEX_COLOURS:
            return Paint(attribute=getattr(plug.node, _VERTEX_COLOURS[kind]))
        if blend := blend_type(plug):
            return self._mixed(plug, blend)
        if kind == "VECT_MATH" and plug.node.operation in ("MULTIPLY", "SCALE"):
            first, second = map(self.paint, plug.inputs())
            return first.times(second)
        self.note(plug)
        feeding = (each for each in plug.inputs() if each.kind)
        return next((paint for paint in map(self.paint, feeding) if paint.layers), Paint())

    def _mixed(self, plug: Plug, blend: str) -> Paint:
        factor, a, b = plug.inputs()
        share = number(factor)
        if share is not None and share <= 0:
            return self.paint(a)
        if share is not None and share >= 1 and blend == "MIX":
            return self.paint(b)
        below, above = self.paint(a), self.paint(b)
        image = above.only_image
        if share is None:
            if blend == "MIX" and image and factor.kind == "TEX_IMAGE" and below.layers:
                if factor.node == image.node and factor.socket.type == "VALUE":
                    return below.under(Layer("decal", image))
                if factor.node.image and factor.socket.type == "RGBA":
                    return below.under(Layer("blend", image), Layer("mask", factor))
        elif blend == "MULTIPLY" and share >= 1:
            return below.times(above)
        elif blend == "MULTIPLY" and above.is_plain:
            return below.times(Paint(_between(WHITE, above.colour, share)))
        elif blend == "OVERLAY" and share >= 1 and image and below.layers:
            return below.under(Layer("detail", image))
        elif blend == "MIX" and below.is_plain and above.is_plain:
            return Paint(_between(below.colour, above.colour, share))
        self.note(plug)
        prevails = blend == "MIX" and (share or 0) > 0.5
        return above if above.layers and (prevails or not below.layers) else below

    def terms(self, plug: Plug) -> list[Paint]:
        """The colours that are added up."""
        terms: list[Paint] = []
        waiting = [plug]
        while waiting and len(waiting) + len(terms) < _MOST_LAYERS:
            plug = waiting.pop()
            if blend_type(plug) == "ADD" and number((inputs := plug.inputs())[0]) == 1:
                waiting += inputs[:0:-1]
            else:
                terms.append(self.paint(plug))
        return terms

    def alpha(self, plug: Plug) -> Alpha:
        if plug not in self._alphas:
            self._alphas[plug] = self._alpha(plug)
        return self._alphas[plug]

    def _alpha(self, plug: Plug) -> Alpha:
        if (value := number(plug)) is not None:
            return Alpha(value)
        kind = plug.kind
        if kind == "WIREFRAME":
            return Alpha()
        if kind == "TEX_IMAGE":
            if plug.socket.type == "RGBA":
                self.note("colour used as alpha")
            return Alpha(image=plug, varies=True)
        if kind in _VERTEX_COLOURS:
            return Alpha(varies=True)
        operation = plug.node.operation if kind == "MATH" else ""
        if operation == "MULTIPLY":
            return self.alpha(plug.input(0)).times(self.alpha(plug.input(1)))
        if operation == "ROUND":
            return self.alpha(plug.input(0))._replace(varies=False, threshold=0.5)
        cut = plug if operation == "GREATER_THAN" else None
        if operation == "SUBTRACT" and number(plug.input(0)) == 1:  # As glTF's importer cuts.
            inner = plug.input(1)
            cut = inner if inner.kind == "MATH" and inner.node.operation == "LESS_THAN" else None
        if cut and (threshold := number(cut.input(1))) is not None:
            return self.alpha(cut.input(0))._replace(varies=False, threshold=threshold)
        self.note(plug)
        return Alpha(varies=True)


def _between(a: Sequence[float], b: Sequence[float], share: float) -> tuple[float, ...]:
    return tuple(start + (end - start) * share for start, end in zip(a, b, strict=True))
