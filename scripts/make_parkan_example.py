"""Models the walker in examples/parkan, with its libraries. It needs only numpy.

Blender cannot make an MSH from nothing, so this fills the codec's Document directly.
"""

import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from oldbones.core import write
from oldbones.core.parkan.codecs import msh, nres, wear
from oldbones.core.parkan.poses import posed_points
from oldbones.core.scene.arrays import unit
from oldbones.core.scene.transforms import conjugate, from_axis_angle

FOLDER = Path(__file__).resolve().parents[1] / "examples" / "parkan"
FRAMES = 49
SIDE = 64
ARMOUR, STEEL, STRIPES, SCORCHED = range(4)
MATERIALS = ("ARMOUR", "STEEL", "STRIPES", "SCORCHED")
Vector = tuple[float, float, float]


class Block(NamedTuple):
    """A box whose top may be narrower."""

    centre: Vector
    size: Vector
    material: int
    taper: float = 1.0


class Part(NamedTuple):
    name: str
    parent: int
    place: Vector
    blocks: list[Block]
    axis: Vector = (1, 0, 0)
    swing: float = 0.0
    """In radians, to either side."""


def parts() -> list[Part]:
    hull = [
        Block((0, 0, 0), (1.5, 2, 0.6), ARMOUR, 0.8),
        Block((0, 0, -0.4), (1.9, 0.7, 0.3), STEEL),
    ]
    turret = [Block((0, 0, 0.25), (1.1, 1.2, 0.5), ARMOUR, 0.7)]
    for x in (-0.2, 0.2):
        turret.append(Block((x, -1, 0.22), (0.12, 1.3, 0.12), STEEL))
        turret.append(Block((x, -1.7, 0.22), (0.2, 0.25, 0.2), STRIPES))
    leg = [
        Block((0, 0, -0.25), (0.3, 0.45, 0.9), ARMOUR, 1.4),
        Block((0, 0, -0.95), (0.18, 0.22, 0.6), STEEL),
        Block((0, -0.1, -1.3), (0.55, 0.95, 0.2), STRIPES, 0.7),
    ]
    return [
        Part("hull", msh.NONE, (0, 0, 1.8), hull),
        Part("turret", 0, (0, 0, 0.3), turret, (0, 0, 1), 0.6),
        Part("left_leg", 0, (1.05, 0, -0.4), leg, swing=0.4),
        Part("right_leg", 0, (-1.05, 0, -0.4), leg, swing=-0.4),
        Part("Base_radar", 1, (0, 0.2, 0.5), []),
    ]


def quads(block: Block) -> Any:
    """[6, 4, 3], counter-clockwise."""
    corners = np.indices((2, 2, 2)).reshape(3, 8).T - 0.5
    corners[corners[:, 2] > 0, :2] *= block.taper
    sides = [[0, 2, 3, 1], [6, 4, 5, 7], [4, 0, 1, 5], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
    return (corners * block.size + block.centre)[np.array(sides)[:, ::-1]]


def extend(model: msh.Document, name: str, rows: Any) -> None:
    old = getattr(model, name)
    setattr(model, name, np.concatenate([old, np.array(rows, old.dtype)]))


def add_slot(model: msh.Document, blocks: list[Block]) -> int:
    first_face, first_batch, start = len(model.faces), len(model.batches), len(model.positions)
    for block in blocks:
        sides = quads(block)
        normals = unit(np.cross(sides[:, 1] - sides[:, 0], sides[:, 2] - sides[:, 0]))
        counts = 36, len(model.indices), 24, len(model.positions)
        extend(model, "batches", [(0, 0, block.material, msh.NO_LIGHT_MAP, msh.NONE, *counts)])
        extend(model, "indices", (4 * np.arange(6)[:, None] + [0, 1, 2, 0, 2, 3]).ravel())
        extend(model, "positions", sides.reshape(-1, 3))
        extend(model, "normals", np.pad(np.rint(normals * 127), [(0, 0), (0, 1)]).repeat(4, 0))
        extend(model, "uvs", np.tile([[0, 0], [1, 0], [1, 1], [0, 1]], (6, 1)) * msh.UV_STEPS)
        steps = np.rint(normals * msh.SHORT_STEPS).repeat(2, 0)
        extend(model, "faces", [(0, [msh.NONE] * 3, normal, 0x3F) for normal in steps])
    low, high = model.positions[start:].min(axis=0), model.positions[start:].max(axis=0)
    ranges = first_face, 12 * len(blocks), first_batch, len(blocks)
    sphere = (low + high) / 2, np.linalg.norm(high - low) / 2
    extend(model, "slots", [(*ranges, low, high, *sphere, 0, np.prod(high - low), (0, 0, 0))])
    return len(model.slots) - 1


def add_node(model: msh.Document, part: Part) -> None:
    slots = np.full((msh.STAGES, msh.LEVELS), msh.NONE)
    if part.blocks:
        slots[0, 0], slots[0, 1] = add_slot(model, part.blocks), add_slot(model, part.blocks[:1])
        slots[1, 0] = add_slot(model, [part.blocks[0]._replace(material=SCORCHED)])
    frames = np.arange(0, FRAMES if part.swing else 1, 4)
    angles = part.swing * np.cos(2 * np.pi * frames / (FRAMES - 1))
    turns = conjugate(from_axis_angle(np.tile(part.axis, (len(frames), 1)), angles))
    first_frame = len(model.frame_keys) if part.swing else msh.NONE
    if part.swing:
        extend(model, "frame_keys", len(model.keys) + np.arange(FRAMES) // 4)
    steps = np.rint(turns * msh.SHORT_STEPS)
    extend(model, "keys", [(part.place, *key) for key in zip(frames, steps, strict=True)])
    extend(model, "nodes", [(0, part.parent, first_frame, len(model.keys) - 1, slots)])
    extend(model, "name_fields", [list(part.name.encode().ljust(msh.NAME_BYTES, b"\0"))])


def walker() -> msh.Document:
    model = msh.Document(frame_count=FRAMES)
    for part in parts():
        add_node(model, part)
    points = posed_points(model)
    ends = np.array([points.min(axis=0), points.max(axis=0)])
    centre, radius = ends.mean(axis=0), np.linalg.norm(ends[1] - ends[0]) / 2
    corners = ends[np.indices((2, 2, 2)).reshape(3, 8).T, [0, 1, 2]]
    model.bounds[0] = corners, centre, radius, [(*centre[:2], z) for z in ends[:, 2]], radius
    record_sizes = {1: 38, 2: 68, 3: 12, 4: 4, 5: 4, 13: 20, 6: 2, 7: 16, 8: 4, 19: 2, 9: 32}
    for kind, size in record_sizes.items():
        stream = nres.Entry(f"Res{kind:02}", kind.to_bytes(4, "little"), attributes=(0, 0, size))
        model.streams.entries.append(stream)
    return model


def textures() -> dict[str, Any]:
    """Red, green and blue from 0 to 1. They are grey where a material tints them."""
    y, x = np.indices((SIDE, SIDE))
    to_edge = np.minimum(np.minimum(x, y), SIDE - 1 - np.maximum(x, y))
    is_rivet = ((to_edge // 2 == 3) & (x % 10 // 2 == 3) & (y % 10 // 2 == 3)) | (to_edge < 2)
    grain = np.random.default_rng(1).uniform(0.88, 1, (SIDE, SIDE, 1))
    plate = np.where(is_rivet | (y == SIDE // 2), 0.55, 1)[..., None] * grain * (1, 1, 1)
    stripes = np.where(((x + y) // 11 % 2)[..., None], (0.95, 0.75, 0.1), 0.12) * grain
    return {"PLATE.0": plate, "STRIPES.0": stripes}


def texm(pixels: Any) -> bytes:
    red, green, blue = np.rint(pixels * (31, 63, 31)).astype("<u2").transpose(2, 0, 1)
    header = struct.pack("<4s7I", b"Texm", SIDE, SIDE, 1, 0, 0, 0, 565)
    return header + bytes((red << 11 | green << 5 | blue).astype("<u2").tobytes())


def mat0(texture: str, diffuse: tuple[int, int, int]) -> bytes:
    phase = struct.pack("<8B9xb16s", 0, 0, 0, 100, *diffuse, 100, -1, texture.encode())
    return struct.pack("<2H10x", 1, 0) + phase


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    table = wear.Document([wear.Row(name) for name in MATERIALS])
    looks = [
        mat0("PLATE.0", (125, 160, 105)),
        mat0("PLATE.0", (130, 135, 150)),
        mat0("STRIPES.0", (255, 255, 255)),
        mat0("PLATE.0", (70, 55, 45)),
    ]
    libraries = {
        "units.rlb": [
            nres.Entry("walker.msh", nres.MESH, msh.serialise(walker())),
            nres.Entry("walker.wea", nres.WEAR, wear.serialise(table)),
        ],
        "Material.lib": [
            nres.Entry(name, nres.MAT0, data, (0, 6, 0))
            for name, data in zip(MATERIALS, looks, strict=True)
        ],
        "Textures.lib": [
            nres.Entry(name, nres.TEXM, texm(each)) for name, each in textures().items()
        ],
    }
    for name, entries in libraries.items():
        write(nres.Document(entries), FOLDER / name)


if __name__ == "__main__":
    main()
