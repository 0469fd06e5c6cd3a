"""Blender copies an array at once only if it has the property's own C type."""

import bpy
import numpy as np
import pytest
from oldbones.addon.build.mesh import fill_mesh
from oldbones.addon.capture.mesh import read_surface
from oldbones.core.scene import Mesh

pytestmark = pytest.mark.windows


def test_indices_go_to_blender_and_back_as_c_ints(blender):
    triangles, slots = np.array([[0, 1, 2]], np.int32), np.ones(1, np.int32)
    data = bpy.data.meshes.new("triangle")
    given = fill_mesh(data, Mesh(np.eye(3), triangles, face_slots=slots), 1)
    for mesh in (given, read_surface(data)):
        assert mesh.triangles.dtype.char == mesh.face_slots.dtype.char == "i"
