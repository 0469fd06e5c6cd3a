"""A flame from nothing burns in OpenMW, where the preview shows it."""

import bpy
import numpy as np
import pytest
from engine.stage import Job, look
from oldbones.addon import export_file

pytestmark = [pytest.mark.openmw, pytest.mark.usefixtures("blender")]


def test_a_new_flame_burns(openmw, tmp_path):
    bpy.ops.mesh.primitive_cylinder_add(radius=0.06, depth=0.02, location=(0, 0, 0.09))
    bpy.ops.oldbones.add_flame()
    bpy.context.object.location.z = 0.1
    (tmp_path / "meshes").mkdir()
    assert not export_file(tmp_path / "meshes/candle.nif").warnings
    (result,) = look(openmw, tmp_path, [Job("candle.nif", watch=(1, 0.3))])
    assert not result.log
    first, second = (sight.picture.astype(int) for sight in result.sights[-2:])
    for picture in (first, second):
        is_fire = picture[..., 0] - picture[..., 2] > 100
        is_wax = picture.min(axis=2) > 100
        assert is_fire.sum() > 50
        assert np.nonzero(is_fire)[0].mean() < np.nonzero(is_wax)[0].mean()
    assert (first != second).any()
