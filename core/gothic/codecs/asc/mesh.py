"""A *MESH or *MESH_SOFTSKIN block as arrays."""

from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ....errors import FormatError
from .layouts import LAYOUTS
from .view import Value, View

Scalar = TypeVar("Scalar", bound=np.generic)

_CORNER_NORMALS = np.arange(4, 16).reshape(3, 4)
_NORMAL_VERTICES = _CORNER_NORMALS[:, 0]


def read_only(values: NDArray[Any], dtype: type[Scalar]) -> NDArray[Scalar]:
    """A copy that cannot be changed, so that an edit which would be lost fails."""
    copy = values.astype(dtype)
    copy.setflags(write=False)
    return copy


def as_rows(values: ArrayLike, shape: tuple[int, ...], key: str) -> NDArray[np.float64]:
    rows = np.asarray(values, np.float64)
    if not rows.size:
        return rows.reshape(0, *shape)
    if not rows.ndim or rows.shape[1:] != shape:
        raise FormatError(f"*{key} needs rows of shape {shape}, not an array of {rows.shape}")
    return rows


class Columns(Generic[Scalar]):
    """Some columns of a list. An array of another length cuts or extends the list at its end."""

    def __init__(self, key: str, columns: ArrayLike, dtype: type[Scalar]) -> None:
        self.key = key
        self.columns = np.asarray(columns)
        self.dtype = dtype

    def __get__(self, view: View, owner: type | None = None) -> NDArray[Scalar]:
        return read_only(view.table(self.key).values[:, self.columns], self.dtype)

    def __set__(self, view: View, values: ArrayLike) -> None:
        rows = as_rows(values, self.columns.shape, self.key)
        view.resized_table(self.key, len(rows)).values[:, self.columns] = rows


class Mesh(View):
    """Positions are in world space. Arrays are read-only copies: assign one to edit the mesh."""

    ORDER = (
        *("TIMEVALUE", "MESH_NUMVERTEX", "MESH_NUMFACES", "MESH_VERTEX_LIST", "MESH_FACE_LIST"),
        *("MESH_NUMTVERTEX", "MESH_TVERTLIST", "MESH_NUMTVFACES", "MESH_TFACELIST"),
        *("MESH_MAPPINGCHANNEL", "MESH_NUMCVERTEX", "MESH_CVERTLIST"),
        *("MESH_NUMCVFACES", "MESH_CFACELIST", "MESH_NORMALS"),
    )

    tick = Value("TIMEVALUE", 0)
    vertices = Columns("MESH_VERTEX_LIST", [1, 2, 3], np.float64)
    faces = Columns("MESH_FACE_LIST", [1, 2, 3], np.int64)
    visible_edges = Columns("MESH_FACE_LIST", [4, 5, 6], np.bool_)
    smoothing_groups = Columns("MESH_FACE_LIST", 7, np.int64)  # bit 0 is group 1
    material_ids = Columns("MESH_FACE_LIST", 8, np.int64)
    uvs = Columns("MESH_TVERTLIST", [1, 2], np.float64)
    uv_faces = Columns("MESH_TFACELIST", [1, 2, 3], np.int64)
    colours = Columns("MESH_CVERTLIST", [1, 2, 3], np.float64)
    colour_faces = Columns("MESH_CFACELIST", [1, 2, 3], np.int64)
    face_normals = Columns("MESH_NORMALS", [1, 2, 3], np.float64)
    corner_normals = Columns("MESH_NORMALS", _CORNER_NORMALS[:, 1:], np.float64)
    normal_faces = Columns("MESH_NORMALS", _NORMAL_VERTICES, np.int64)

    @property
    def skinned(self) -> bool:
        return self.entry.key == "MESH_SOFTSKIN"

    @skinned.setter
    def skinned(self, skinned: bool) -> None:
        if skinned != self.skinned:
            self.entry.keyword = "MESH_SOFTSKIN" if skinned else "MESH"

    @property
    def extra_channels(self) -> list["Mesh"]:
        """Further UV sets, which the game ignores. Each has only `uvs` and `uv_faces`."""
        return [Mesh(entry) for entry in self.entry.find_all("MESH_MAPPINGCHANNEL")]

    def remove_uvs(self) -> None:
        self._remove_lists("MESH_TVERTLIST", "MESH_TFACELIST")

    def remove_colours(self) -> None:
        self._remove_lists("MESH_CVERTLIST", "MESH_CFACELIST")

    def remove_normals(self) -> None:
        self._remove_lists("MESH_NORMALS")

    def _remove_lists(self, *keys: str) -> None:
        self.discard(*keys, *filter(None, (LAYOUTS[key].count for key in keys)))
