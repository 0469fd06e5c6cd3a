"""On Windows, numpy 1 counts in 32 bits unless it is told otherwise."""

import os
import struct

import numpy as np
import pytest
from oldbones.core.archives import WRITERS, files_of
from oldbones.core.archives.archive import Member
from oldbones.core.files.disk import read_bytes
from oldbones.core.gothic.adapter.smoothing import smoothed_normals, smoothing_groups
from oldbones.core.scene import Mesh

pytestmark = pytest.mark.windows
FAR = 3 << 30


def test_smooth_patches_get_each_of_the_32_groups():
    """Forty roofs in a row, which are smooth across the ridge and sharp where they touch."""
    ridge = [(x, 0, 1) for x in range(41)]
    eaves = [(x + 0.5, y, 0) for x in range(40) for y in (-1, 1)]
    sides = [[(x, 41 + 2 * x, x + 1), (x, x + 1, 42 + 2 * x)] for x in range(40)]
    positions, triangles = np.array(ridge + eaves, np.float32), np.reshape(sides, (-1, 3))
    positions[:41:2, 2] = 2
    groups = np.repeat([1 << roof % 32 for roof in range(40)], 2)
    normals = smoothed_normals(positions, triangles, groups)
    found = smoothing_groups(Mesh(positions, triangles, normals=normals))
    assert set(found.tolist()) == {1 << bit for bit in range(32)}
    assert np.allclose(smoothed_normals(positions, triangles, found), normals)


@pytest.mark.parametrize("name", ["a.bsa", "a.img", "a.vdf"])
def test_a_file_past_2_gb_of_an_archive_is_written_and_read(name, tmp_path):
    def hole():
        streams[0].seek(FAR, os.SEEK_CUR)
        return []

    path = tmp_path / name
    streams = [each.open("wb") for each in files_of(path)]
    members = [Member("a.x", FAR, hole), Member("b.x", 4, lambda: [b"data"])]
    WRITERS[path.suffix](members, *streams)
    for stream in streams:
        stream.close()
    assert read_bytes(path / "b.x").rstrip(b"\0") == b"data"
    with path.open("rb") as stream:
        stream.seek(FAR)
        assert b"data" in stream.read()


def test_a_file_past_2_gb_of_a_pak_is_read(tmp_path):
    name = bytes(letter ^ 2 * (at + 3) + 3 for at, letter in enumerate(b"a.x"))
    with (tmp_path / "a.pak").open("wb") as stream:
        stream.write(struct.pack("<BI", 0, FAR + 4))
        stream.seek(FAR)
        stream.write(b"data" + struct.pack("<2I3s3I", 1, 3, name, FAR, 4, 4))
    assert read_bytes(tmp_path / "a.pak/a.x") == b"data"
