"""Records: dataclasses whose annotations are their layout."""

import dataclasses
from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import Any, ClassVar, NamedTuple, dataclass_transform, get_args, get_type_hints

import numpy as np

from ..errors import FormatError
from .compiler import Step, Unusual, compile_reader, compile_writer
from .kinds import Kind, kind_of
from .numbers import Fixed, Run, Scalar
from .sequences import from_record, largest


class When:
    """Marks a field as stored only if an earlier field, or a function of the record, is true.

    An absent field reads as its default and is not written.
    """

    def __init__(self, condition: str | Callable[[Any], object]) -> None:
        self.condition = condition
        self.holds = from_record(condition)


class Derived(Scalar):
    """A number that `compute(record)` works out on writing. The record itself is left as it is."""

    def __init__(self, stored: object, compute: Callable[[Any], int]) -> None:
        scalar = kind_of(stored)
        assert isinstance(scalar, Scalar)
        super().__init__(scalar.packing.codes)
        self.compute = compute
        self.most = largest(self.packing.codes, self.min_size)

    def named(self, noun: str) -> None:
        self.name = noun.replace(" ", "_")


class Count(Derived):
    """The length of a later field. While that field is None, the stored number stays."""

    def __init__(self, stored: object, of: str) -> None:
        super().__init__(stored, self._length)
        self.of = of

    def _length(self, record: Any) -> int:
        items = getattr(record, self.of)
        count = getattr(record, self.name) if items is None else len(items)
        if count > self.most:
            noun = self.of.replace("_", " ")
            raise FormatError(f"{count:,} {noun}, but the format holds {self.most:,}")
        return count


class Flag(Derived):
    """Whether a later field is not None. A true value other than 1 is kept."""

    def __init__(self, stored: object, of: str) -> None:
        super().__init__(stored, self._value)
        self.of = of

    def _value(self, record: Any) -> int:
        return 0 if getattr(record, self.of) is None else getattr(record, self.name) or 1


class Stated(Derived):
    """A derived number that files sometimes misstate. It is kept until its inputs change."""

    def __init__(self, stored: object, usual: Callable[[Any], int]) -> None:
        super().__init__(stored, self._value)
        self.usual = usual

    def _value(self, record: Any) -> int:
        stored, usual = getattr(record, self.name), self.usual(record)
        if usual > self.most:
            noun = self.name.replace("_", " ")
            raise FormatError(f"the {noun} is {usual:,}, but the format holds {self.most:,}")
        return stored if isinstance(stored, Unusual) and stored.usual == usual else usual


@dataclass_transform(kw_only_default=True, field_specifiers=(dataclasses.field,))
@dataclasses.dataclass(eq=False, repr=False)
class Record:
    """Every subclass is a keyword-only dataclass. Equality compares arrays by their bytes."""

    #: What refusals call a record of this class, before its `name` if it has one.
    noun: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        # Generating methods is most of the cost of importing a codec, so only __init__ is made.
        cls.__doc__ = cls.__doc__ or cls.__name__
        if cls.__annotations__ or len(cls.__bases__) > 1:
            dataclasses.dataclass(cls, kw_only=True, eq=False, repr=False)

    @classmethod
    @cache
    def layout(cls) -> Kind:
        return Layout(cls)

    def check(self) -> None:
        """Raise FormatError if fields disagree. Runs after reading and before writing."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            _same(getattr(self, field.name), getattr(other, field.name))
            for field in dataclasses.fields(self)
            if field.compare
        )

    def __repr__(self) -> str:
        names = [field.name for field in dataclasses.fields(self)]
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in names)})"


def _same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.dtype == b.dtype:
        return a.shape == b.shape and a.tobytes() == b.tobytes()
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    return a == b or (a != a and b != b)


class StoredField(NamedTuple):
    name: str
    kind: Kind
    when: When | None


def _own_fields(cls: type) -> dict[str, StoredField]:
    hints = cls.__annotations__
    if any(isinstance(hint, str) for hint in hints.values()):
        hints = get_type_hints(cls, include_extras=True)
    found = {}
    for name in cls.__annotations__:
        marks = getattr(hints[name], "__metadata__", ())
        base = hints[name].__origin__ if marks else hints[name]
        kinds = [mark for mark in marks if not isinstance(mark, When)]
        if not kinds:
            choices = get_args(base) if type(None) in get_args(base) else (base,)
            kinds = [c for c in choices if isinstance(c, type) and issubclass(c, Record)]
        if kinds:
            kind = kind_of(kinds[-1])
            kind.named(name.replace("_", " "))
            when = next((mark for mark in marks if isinstance(mark, When)), None)
            found[name] = StoredField(name, kind, when)
    return found


@cache
def stored_fields(cls: type) -> tuple[StoredField, ...]:
    """The fields of a record class that are in the file, in the file's order."""
    found: dict[str, StoredField] = {}
    for parent in reversed(cls.__mro__):
        if issubclass(parent, Record) and parent is not Record:
            found |= _own_fields(parent)
    return tuple(found.values())


class Layout(Kind):
    """The kind of a record class."""

    def __init__(self, cls: Any) -> None:
        self.cls = cls
        fields = stored_fields(cls)
        self.min_size = sum(field.kind.min_size for field in fields if field.when is None)
        derived = {f.name: f.kind.compute for f in fields if isinstance(f.kind, Derived)}
        stated = {f.name: f.kind.usual for f in fields if isinstance(f.kind, Stated)}
        checked = cls.check is not Record.check
        always = {field.name for field in fields if field.when is None}
        factories = [
            (field.name, field.default_factory)
            for field in dataclasses.fields(cls)
            if field.name not in always and field.default_factory is not dataclasses.MISSING
        ]
        steps: list[Step] = []
        for fixed, group in groupby(fields, lambda f: isinstance(f.kind, Fixed) and not f.when):
            if fixed:
                run = [(f.name, f.kind) for f in group if isinstance(f.kind, Fixed)]
                steps.append(("", Run(run), None))
            else:
                steps += [(f.name, f.kind, f.when.condition if f.when else None) for f in group]
        self.read = compile_reader(cls, steps, factories, stated, checked)  # type: ignore[method-assign]
        self.write = compile_writer(steps, derived, checked)  # type: ignore[method-assign]
