"""Where converted files go, so that two inputs never write to one place."""

import os
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

from ..core.errors import FormatError, about_file
from ..core.files.plan import Output, carry_out, plan
from ..core.files.saving import digest
from .console import printable
from .inputs import Input
from .tasks import Outcome, Task


def _key(path: Path | str) -> str:
    """The same for two paths that Windows or macOS would take for one file."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()


def plan_targets(inputs: Sequence[Input], folder: Path, extension: str) -> list[Path]:
    """Each input's place in its tree. Rivals for one name keep their old extension in it."""
    plain = [folder / each.relative.with_suffix(extension) for each in inputs]
    wanted = Counter(map(_key, plain))
    sources = {_key(each.path) for each in inputs}
    taken: set[str] = set()

    def names(source: Input, target: Path) -> Iterator[Path]:
        if wanted[_key(target)] == 1 or source.path.suffix.lower() == extension:
            yield target
        yield target.with_name(f"{source.path.name}{extension}")
        yield from (target.with_name(f"{source.path.name}-{n}{extension}") for n in count(2))

    def is_free(source: Input, target: Path) -> bool:
        key = _key(target)
        is_another_input = key in sources and target.resolve() != source.path.resolve()
        return key not in taken and not is_another_input

    targets = []
    for source, target in zip(inputs, plain, strict=True):
        targets.append(next(name for name in names(source, target) if is_free(source, name)))
        taken.add(_key(targets[-1]))
    return targets


class Writer:
    """Puts each task's files in place, among them those that could not be planned."""

    def __init__(self, tasks: Iterable[Task], overwrite: bool = False) -> None:
        self._overwrite = overwrite
        self._planned: dict[str, Task] = {}
        for task in tasks:
            self._planned |= {_key(task.source): task, _key(task.target): task}
        self._written: dict[str, tuple[str, str]] = {}

    def accept(self, task: Task, outcome: Outcome) -> None:
        with about_file(task.target):
            files = {Path(to): Path(now).read_bytes() for to, now in outcome.files.items()}
        marks = {}
        for path, data in files.items():
            key, mark = _key(path), digest(data)
            first_mark, rival = self._written.get(key, (mark, ""))
            owner = self._planned.get(key, task)
            if first_mark != mark or owner is not task:
                raise FormatError(
                    f"it also needs {path}, which belongs to {rival or owner.source}. "
                    "Convert it to another folder",
                    path=task.source,
                )
            marks[key] = mark, task.source
        replaceable = [*outcome.replaceable, *[task.target] * task.is_named]
        write_results(files, set(map(Path, replaceable)), self._overwrite)
        self._written |= marks


def write_results(
    files: Mapping[Path, bytes], replaceable: Container[Path], overwrite: bool
) -> None:
    steps = plan(Output(path, data, is_named=path in replaceable) for path, data in files.items())
    for path in carry_out(steps, overwrite=overwrite):
        print(printable(str(path)), flush=True)
