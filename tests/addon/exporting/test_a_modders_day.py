"""Edits, other programs, saves, undo, reopening and failing disks, in a seeded random order.

After every step each edit is in its file or the save was refused, and each outside change is still
on disk unless Overwrite was given.
"""

import os
from itertools import count
from random import Random

import bpy
import pytest
from oldbones.addon import export_file, import_file
from oldbones.addon.exporting.sources import export_to_source
from oldbones.addon.scope import choose_scope
from oldbones.core.errors import ConflictError
from support.blender import clear, save_and_reopen
from support.failures import FAILURES, contents, failing
from support.file_sets import FILE_SETS

pytestmark = pytest.mark.usefixtures("blender")

SEEDS = range(int(os.environ.get("OLDBONES_DAYS", 2)))
STEPS = 24


class Day:
    def __init__(self, files, folder, random):
        self.files, self.folder, self.random = files, folder / "mod", random
        self.folder.mkdir()
        files.make(self.folder)
        clear()
        import_file(self.folder / files.model, scale=1, **files.options)
        self.serial = count(1)
        self.theirs = {}
        """The whole of each file that another program has changed."""
        self.entries = []
        """What it has added to tables."""
        self.saved = self.shown()
        self.undo_steps = 0
        bpy.ops.ed.undo_push()

    def shown(self):
        return {number.file: number.shown() for number in self.files.numbers}

    def edit(self):
        self.random.choice(self.files.numbers).set(next(self.serial))
        bpy.ops.ed.undo_push()
        self.undo_steps += 1

    def undo(self):
        if self.undo_steps:
            bpy.ops.ed.undo()
            self.undo_steps -= 1

    def reopen(self):
        save_and_reopen(self.folder.parent)
        self.undo_steps = 0
        bpy.ops.ed.undo_push()

    def change_on_disk(self):
        number = self.random.choice(self.files.numbers)
        path = self.folder / number.file
        if number.add_entry:
            number.add_entry(path, name := f"theirs{next(self.serial):03}")
            self.entries.append((number.file, name.encode()))
        else:
            self.theirs[number.file] = path.read_bytes() + b"\n"
            path.write_bytes(self.theirs[number.file])

    def _saving(self):
        """One way to save, and the files that it must refuse to replace."""
        edited = {file for file, value in self.shown().items() if value != self.saved[file]}
        if self.random.random() < 0.5:
            return lambda **how: export_to_source(
                choose_scope(), **how
            ), edited & self.theirs.keys()
        model = self.files.model
        conflicts = (edited | {model}) & self.theirs.keys()
        return lambda **how: export_file(self.folder / model, **how), conflicts

    def save(self):
        save, conflicts = self._saving()
        if conflicts:
            before = contents(self.folder)
            with pytest.raises(ConflictError) as caught:
                save()
            assert {path.name for path in caught.value.files} >= conflicts
            assert contents(self.folder) == before
        else:
            save()
            self._check_saved()

    def overwrite(self):
        save, conflicts = self._saving()
        save(overwrite=True)
        for file in conflicts:
            assert self.theirs.pop(file) in contents(self.folder).values(), "no backup"
        self._check_saved()

    def save_through_failures(self):
        save, conflicts = self._saving()
        before, failure = contents(self.folder), self.random.choice(sorted(FAILURES))
        for number in () if conflicts else count():
            with failing(number, failure) as attempt:
                save()
            if not attempt.failed or contents(self.folder) != before:
                assert failure == "interrupted" or not attempt.failed
                return self._check_saved()
        return None

    def _check_saved(self):
        self.saved = self.shown()
        stored = {each.file: each.stored(self.folder / each.file) for each in self.files.numbers}
        assert stored == self.saved

    def check(self):
        files = contents(self.folder)
        assert all(files[file] == data for file, data in self.theirs.items())
        assert all(name in files[file] for file, name in self.entries)
        assert not [name for name in files if name.startswith(".")]


MIX = {
    Day.edit: 8,
    Day.save: 5,
    Day.change_on_disk: 3,
    Day.undo: 3,
    Day.overwrite: 2,
    Day.reopen: 1,
    Day.save_through_failures: 1,
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", FILE_SETS)
def test_no_edit_and_no_outside_change_is_lost(game, seed, tmp_path):
    random = Random(f"{game} {seed}")
    day = Day(FILE_SETS[game], tmp_path, random)
    steps = random.choices(list(MIX), list(MIX.values()), k=STEPS)
    for step in [*steps, Day.overwrite, Day.edit, Day.save_through_failures]:
        print(step.__name__)
        step(day)
        day.check()
