import numpy as np
import pytest
import zenkit
from oldbones import core
from oldbones.core.errors import FormatError
from oldbones.core.gothic.codecs import msh, zen
from support import gothic_compiled_samples as samples


@pytest.mark.parametrize("game", [1, 2])
def test_zenkit_reads_the_same_polygons(game, tmp_path):
    made = samples.polygon_mesh(game)
    theirs = zenkit.Mesh.load(samples.saved(msh, made, tmp_path))
    assert np.array_equal(samples.xyz(theirs.positions), made.positions)
    assert [each.position_indices for each in theirs.polygons] == [[0, 1, 2, 3], [0, 1, 4]]
    assert [each.name for each in theirs.materials] == ["S:HUT_FLOOR", "P:HUT_"]


def test_a_mesh_of_gothic_1_may_have_wide_indices():
    made = samples.polygon_mesh(1)
    narrow = msh.serialise(made)
    made.corners = made.corners.astype(msh.CORNER)
    wide = msh.serialise(made)
    assert len(wide) == len(narrow) + 2 * 7
    assert msh.parse(wide).corners.tolist() == msh.parse(narrow).corners.tolist()
    assert msh.serialise(msh.parse(wide)) == wide


def test_a_world_shows_only_the_polygons_in_the_leaves_of_its_tree():
    assert zen.parse(zen.serialise(samples.world())).drawn_polygons().tolist() == [0]


def test_another_games_msh_is_not_taken_for_gothics(tmp_path):
    (path := tmp_path / "a.msh").write_bytes(b"Other" + bytes(50))
    with pytest.raises(FormatError, match="does not start like"):
        core.read(path)
