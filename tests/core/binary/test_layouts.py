import copy
import struct
from dataclasses import field
from typing import Annotated

import numpy as np
import pytest
from oldbones.core import binary as b
from oldbones.core.errors import FormatError


class Line(b.Kind):
    def read(self, reader, record):
        return reader.until(b"\n").decode()

    def write(self, out, value, record):
        out += value.encode() + b"\n"


class Named(b.Record):
    noun = "mesh"
    name: Annotated[str, b.String()] = ""


class Mesh(Named):
    scale: b.F32 = 1.0
    turn: Annotated[tuple, b.Matrix(2, 2)] = ((1, 0), (0, 1))
    count: Annotated[int, b.Count(b.U8, "indices")] = 0
    has_note: Annotated[int, b.Flag(b.U32, "note")] = 0
    vertices: Annotated[b.Floats, b.Array("<f4", 3)] = b.empty("<f4", 3)
    indices: Annotated[b.Integers, b.Array("<u2", count="count")] = b.empty("<u2")
    note: Annotated[str | None, Line(), b.When("has_note")] = None


class Tree(b.Record):
    children: Annotated[list["Tree"], b.ListOf(lambda: Tree, b.U8)] = field(default_factory=list)


def written(record):
    out = bytearray()
    b.write(out, type(record), record)
    return bytes(out)


def packed(scale=b"\0\0\0\x40", has_note=1, vertices=1):
    middle = struct.pack("<4fBII3f2H", 1, 2, 3, 4, 2, has_note, vertices, 5, 6, 7, 8, 9)
    return b"\4\0\0\0body" + scale + middle + b"hi\n"


def test_one_declaration_reads_and_writes():
    mesh = b.Reader(packed()).read(Mesh)
    assert (mesh.name, mesh.scale, mesh.turn, mesh.note) == ("body", 2, ((1, 2), (3, 4)), "hi")
    assert mesh.vertices.tolist() == [[5, 6, 7]]
    assert mesh.vertices.flags.writeable
    assert copy.deepcopy(mesh) == mesh != Mesh()
    assert written(mesh) == packed()


def test_counts_and_flags_are_worked_out_without_changing_the_record():
    mesh = Mesh(name="body", scale=2, turn=np.array([[1, 2], [3, 4]]), note="hi")
    mesh.vertices, mesh.indices = np.array([[5.0, 6, 7]]), [8, 9]
    assert written(mesh) == packed()
    assert (mesh.count, mesh.has_note) == (0, 0)


@pytest.mark.parametrize("bits", [0x7F800001, 0xFFA12345, 0x7FC00000, 0x80000000, 1, 0xFF800000])
def test_floats_and_flags_keep_their_bits(bits):
    data = packed(scale=struct.pack("<I", bits), has_note=0xDEAD)
    assert written(copy.deepcopy(b.Reader(data).read(Mesh))) == data


def test_every_byte_of_a_name_writes_back():
    data = b"\0\1\0\0" + bytes(range(256))
    assert written(b.Reader(data).read(Named)) == data


def test_a_false_count_names_the_place_and_the_cause():
    with pytest.raises(FormatError) as refusal:
        b.Reader(packed(vertices=2_000_000_000)).read(Mesh)
    assert str(refusal.value) == (
        'byte 33, mesh "body": 2,000,000,000 vertices declared, but 19 bytes remain'
    )


def test_a_file_cut_off_anywhere_is_refused():
    for length in range(len(packed())):
        with pytest.raises(FormatError):
            b.Reader(packed()[:length]).read(Mesh)


def test_a_section_cannot_be_read_past_its_end():
    reader = b.Reader(bytes(8))
    with pytest.raises(FormatError, match="but 3 remain"):
        reader.section(3).read(b.U32)
    assert reader.offset == 3


def test_deep_nesting_is_refused():
    with pytest.raises(FormatError, match="nested"):
        b.Reader(b"\1" * 5000 + b"\0").read(Tree)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"scale": 1e60}, "scale: 1e"),
        ({"indices": [70000]}, "70000, which does not fit uint16"),
        ({"indices": [0] * 256}, "256 indices, but the format holds 255"),
        ({"vertices": [[1e60, 0, 0]]}, "does not fit float32"),
        ({"vertices": [[1, 2]]}, "rows of shape"),
        ({"name": "Ж"}, "cannot hold"),
    ],
)
def test_values_that_do_not_fit_are_refused(values, cause):
    with pytest.raises(FormatError, match=cause):
        written(Mesh(**values))


class Table(b.Record):
    width: b.I8 = 0
    cells: Annotated[b.Integers, b.Array("u1", "width", count=b.U8)] = b.empty("u1", 0)


def test_rows_take_their_size_from_an_earlier_field():
    table = b.Reader(b"\2\2abcd").read(Table)
    assert table.cells.tolist() == [[97, 98], [99, 100]]
    assert written(table) == b"\2\2abcd"
    with pytest.raises(FormatError, match="negative size"):
        b.Reader(b"\xff\2abcd").read(Table)


def test_numpy_values_are_written_like_plain_ones():
    plain = Mesh(scale=2.0, turn=((1.0, 0.0), (0.0, 1.0)))
    assert written(Mesh(scale=np.float32(2), turn=np.eye(2))) == written(plain)


def test_an_array_is_written_by_its_values_whatever_its_order_in_memory():
    vertices = np.arange(12, dtype=np.float32).reshape(4, 3)
    for twin in (np.asfortranarray(vertices), vertices.astype(">f4"), vertices.repeat(2, 0)[::2]):
        assert written(Mesh(vertices=twin)) == written(Mesh(vertices=vertices))


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (Mesh(vertices=np.zeros((2, 2), np.float32)), "rows of shape"),
        (Table(width=3, cells=np.zeros((1, 2), np.uint8)), "rows of shape"),
        (Table(width=1, cells=np.zeros((256, 1), np.uint8)), "the format holds 255"),
    ],
)
def test_an_array_of_the_files_own_type_is_checked_too(record, cause):
    with pytest.raises(FormatError, match=cause):
        written(record)
