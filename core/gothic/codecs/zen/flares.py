"""The effects of lensFlare.zen, seen through the objects of its archive."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from ....errors import FormatError
from ....text import shown
from ...flare_properties import FLARE
from .archive import Document, Field, Object

T = TypeVar("T")

LIST_NAME = "LensFlareFXList"
EFFECT_CLASS = "zCLensFlareFX"


@dataclass(unsafe_hash=True)
class _View:
    object: Object

    def read_values(self) -> None:
        """Raise FormatError if one of the fields cannot be read."""
        for name, attribute in vars(type(self)).items():
            if isinstance(attribute, _Value):
                getattr(self, name)


class _Value(Generic[T]):
    def __init__(self, name: str, type: str, default: T) -> None:
        self.blank = Field.new(name, type, default)

    def __get__(self, view: _View, owner: type | None = None) -> T:
        found = view.object.find(self.blank.name) or self.blank
        if found.kind != self.blank.kind and (found.kind, self.blank.kind) != ("int", "float"):
            cause = f"{self.blank.name} must be of type {self.blank.kind}, not {shown(found.type)}"
            raise FormatError(cause, line=found.line)
        return found.value

    def __set__(self, view: _View, value: T) -> None:
        if found := view.object.find(self.blank.name):
            if found.kind != self.blank.kind and found.value != value:
                found.type = self.blank.type  # A size that was typed as an int.
            found.value = value
            return
        # The game reads fields in the order in which they are declared here.
        order = [v.blank.name for v in vars(type(view)).values() if isinstance(v, _Value)]
        place = sum(bool(view.object.find(name)) for name in order[: order.index(self.blank.name)])
        view.object.items.insert(place, Field.new(self.blank.name, self.blank.type, value))


class Flare(_View):
    texture = _Value("texName", "string", "")
    type = _Value("type", "enum;FT_CORONA;FT_GLOW;FT_FLARE", FLARE)
    size = _Value("size", "float", 1.0)
    alpha = _Value("alpha", "float", 255.0)
    range_min = _Value("rangeMin", "float", 0.0)
    position_scale = _Value("posScale", "float", 0.0)

    @classmethod
    def new(cls, texture: str) -> "Flare":
        fields = (value.blank for value in vars(cls).values() if isinstance(value, _Value))
        flare = cls(Object(items=[Field(blank.name, blank.type, blank.text) for blank in fields]))
        flare.texture = texture
        return flare


class Effect(_View):
    name = _Value("name", "string", "")
    declared_flares = _Value("numFlares", "int", 0)  # put right on writing

    @classmethod
    def new(cls, name: str, flares: Iterable[Flare] = ()) -> "Effect":
        effect = cls(Object(class_name=EFFECT_CLASS))
        effect.name = name
        effect.flares = tuple(flares)
        return effect

    @property
    def flares(self) -> tuple[Flare, ...]:
        """Assign a sequence to add, remove or reorder flares."""
        return tuple(map(Flare, self.object.objects))

    @flares.setter
    def flares(self, flares: Iterable[Flare]) -> None:
        _replace(self.object, self.object.objects, [flare.object for flare in flares])
        self.declared_flares = len(self.flares)


def _replace(owner: Object, old: Iterable[Object], new: list[Object]) -> None:
    """Put `new` in the places of `old`, so that the items between them stay where they are."""
    replaced, waiting = set(old), iter(new)
    items = [next(waiting, None) if item in replaced else item for item in owner.items]
    owner.items = [*filter(None, items), *waiting]


def effect_list(document: Document) -> Object | None:
    lists = (found for found in document.root.objects if found.name.lower() == LIST_NAME.lower())
    return next(lists, None)


def effects(document: Document) -> tuple[Effect, ...]:
    owner = effect_list(document)
    objects = owner.objects if owner else ()
    return tuple(Effect(one) for one in objects if one.class_name.lower() == EFFECT_CLASS.lower())


def set_effects(document: Document, new: Iterable[Effect]) -> None:
    """Add, remove or reorder effects. An empty archive becomes one of lens flares."""
    owner = effect_list(document)
    if owner is None:
        owner = Object(LIST_NAME)
        document.numbered &= bool(document.instances)
        document.root.items.append(owner)
    old = [effect.object for effect in effects(document)]
    _replace(owner, old, [effect.object for effect in new])


def check_effects(document: Document) -> None:
    for effect in effects(document):
        effect.read_values()
        flares, count = effect.flares, effect.object.find("numFlares")
        if count is None or count.value != len(flares):
            declared = f"numFlares is {count.value}" if count else "numFlares is missing"
            raise FormatError(
                f"{declared}, but {len(flares)} flares follow. Write numFlares=int:{len(flares)}",
                line=(count or effect.object).line,
                part=f"effect {shown(effect.name)}",
            )
        for flare in flares:
            flare.read_values()
