"""`oldbones preview`: a picture of a model, or a contact sheet of an animation or a folder."""

import struct
import zlib
from argparse import ArgumentParser, Namespace
from math import ceil, sqrt
from pathlib import Path

import numpy as np

from ...core.formats import FILE_TYPES, possible_types
from ...core.scene.images import Pixels
from ..batch import Batch
from ..console import UsageError
from ..flags import add_flags, number, settings_of
from ..inputs import expand, with_wildcards
from ..outputs import write_results
from ..tasks import INTERCHANGE, PICTURE, Outcome, Task

TILES_PER_SHEET = 100
_ONE_ROW = 5
_MAX_SHEET_SIDE = 16_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", type=Path, nargs="+", metavar="INPUT", help="a file or a folder")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a PNG file")
    parser.add_argument(
        "--size",
        type=number(int, 16, _MAX_SHEET_SIDE // sqrt(TILES_PER_SHEET)),
        metavar="PIXELS",
        help="the side of each picture (default: 640, or 256 on a sheet)",
    )
    parser.add_argument(
        "--frames",
        type=number(int, 1, TILES_PER_SHEET),
        metavar="N",
        help="show N moments of the animation (default: 8 for an animation file, else 1)",
    )
    parser.add_argument("--animation", metavar="NAME", help="which of a model's animations")
    parser.add_argument(
        "--view",
        type=number(float, -360, 360),
        nargs=2,
        metavar=("AROUND", "ABOVE"),
        help="the camera's place in degrees: 0 0 is Blender's Front view, 90 0 its Right view",
    )
    add_flags(parser, "import")


def run(arguments: Namespace) -> int:
    if arguments.output.suffix.lower() != PICTURE:
        raise UsageError(f"the picture's name must end in {PICTURE}")
    inputs = expand(with_wildcards(arguments.inputs), {*FILE_TYPES, *INTERCHANGE})
    is_single = len(inputs) == 1 and inputs[0].named
    kinds = possible_types(inputs[0].path)
    is_animation = arguments.animation or any(kind.role.is_animation for kind in kinds)
    frames = arguments.frames or (8 if is_single and is_animation else 1)
    size = arguments.size or (640 if is_single and frames == 1 else 256)
    settings = settings_of(arguments) | {
        "size": size,
        "frames": frames,
        "animation": arguments.animation,
        "view": arguments.view,
        "named": not is_single,
    }
    tasks = [Task("rendering", str(each.path), str(arguments.output), settings) for each in inputs]
    sheets = _Sheets(arguments.output, size, arguments.overwrite)
    batch = Batch(inputs, tasks)
    batch.run(arguments.jobs, arguments.timeout, sheets.accept)
    sheets.flush()
    return batch.summarise("shown")


class _Sheets:
    """`name.png`, and when that is full `name-2.png` and so on."""

    def __init__(self, path: Path, size: int, overwrite: bool) -> None:
        self.overwrite = overwrite
        self.path = path
        self.size = size
        self.tiles: list[Pixels] = []
        self.written = 0

    def accept(self, task: Task, outcome: Outcome) -> None:
        pixels = np.fromfile(outcome.files[task.target], np.uint8)
        for tile in pixels.reshape(-1, self.size, self.size, 3):
            self.tiles.append(tile)
            if len(self.tiles) == TILES_PER_SHEET:
                self.flush()

    def flush(self) -> None:
        if not self.tiles:
            return
        rows = 1 if len(self.tiles) <= _ONE_ROW else int(sqrt(len(self.tiles)))
        columns = ceil(len(self.tiles) / rows)
        blank = np.broadcast_to(self.tiles[0][-1, -1], self.tiles[0].shape)
        tiles = np.stack(self.tiles + [blank] * (rows * columns - len(self.tiles)))
        sheet = tiles.reshape(rows, columns, self.size, self.size, 3).swapaxes(1, 2)
        self.written += 1
        self.tiles = []
        ending = f"-{self.written}" if self.written > 1 else ""
        path = self.path.with_stem(self.path.stem + ending)
        write_results(
            {path: _png(sheet.reshape(rows * self.size, -1, 3))}, [self.path], self.overwrite
        )


def _png(pixels: Pixels) -> bytes:
    height, width, _ = pixels.shape
    rows = np.insert(pixels.reshape(height, -1), 0, 0, axis=1)  # Each starts with "no filter".
    chunks = [
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows.tobytes()),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
