"""A damaged file is refused or comes back whole. OLDBONES_MUTANTS sets how many are tried."""

import os
import subprocess
import sys

import pytest
from oldbones.core.context import Context
from oldbones.core.errors import FormatError
from oldbones.core.formats import file_type
from support.every_format import SAMPLES, mutants, write_samples
from support.mutations import assert_refused_or_lossless

COUNT = int(os.environ.get("OLDBONES_MUTANTS", "200"))

_UNDER_A_CAP = """
import resource, sys
from pathlib import Path
import oldbones.core

resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
refused = 0
for path in sorted(Path(sys.argv[1]).iterdir()):
    data = path.read_bytes()
    for start in range(0, min(len(data), 400), 2):
        path.write_bytes(data[:start] + b"\\xff\\xff\\xff\\x7f" + data[start + 4 :])
        try:
            oldbones.core.read(path)
        except oldbones.core.FormatError:
            refused += 1
huge = Path(sys.argv[1], "huge.nif")
with huge.open("wb") as file:
    file.truncate(2 << 30)
try:
    oldbones.core.read(huge)
except oldbones.core.FormatError as error:
    print(refused, error)
"""


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_refused_or_written_back_the_same(name, tmp_path):
    path = write_samples(tmp_path) / name
    codec = file_type(path).role.codec
    accepted = {assert_refused_or_lossless(codec, data) for data in mutants(path, COUNT)}
    assert accepted == {True, False}


def test_damage_to_a_worlds_tree_is_reported_at_its_place_in_the_file(tmp_path):
    path = write_samples(tmp_path) / "hut.zen"
    role, data, offsets = file_type(path).role, path.read_bytes(), []
    tree = role.codec.parse(data).bsp_tree
    span = range(data.index(tree), data.index(tree) + len(tree) + 1)
    for start in span[:-1]:
        damaged = role.codec.parse(data[:start] + b"\x7f" + data[start + 1 :])
        try:
            role.adapter.to_scene(damaged, Context(path))
        except FormatError as error:
            offsets.append(error.offset)
    assert offsets and set(offsets) <= set(span)


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_huge_counts_and_files_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    command = [sys.executable, "-P", "-c", _UNDER_A_CAP, write_samples(tmp_path)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, env=environment)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout.split()[0]) > 1000
    assert "the limit is" in done.stdout
