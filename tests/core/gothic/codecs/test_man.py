import numpy as np
import pytest
import zenkit
from oldbones import core
from oldbones.core.errors import FormatError
from oldbones.core.gothic.codecs import man
from support import gothic_compiled_samples as samples
from support.corpus import corpus_files


def read_by_zenkit(path):
    theirs = zenkit.ModelAnimation.load(str(path))
    each = theirs.samples
    # The package's names are one place off: what it calls w is the file's first number, x.
    rotations = [(s.rotation.w, s.rotation.x, s.rotation.y, s.rotation.z) for s in each]
    return samples.xyz(sample.position for sample in each), np.array(rotations)


@pytest.mark.parametrize("path", corpus_files(".man"))
def test_zenkit_unpacks_the_same_samples(path):
    document = core.read(path)
    positions, rotations = read_by_zenkit(path)
    assert np.allclose(man.positions(document).reshape(-1, 3), positions, atol=1e-4)
    ours = man.unpack_rotations(document.samples["rotation"])
    assert np.allclose(ours.reshape(-1, 4), rotations, atol=1e-3)


@pytest.mark.parametrize("path", corpus_files(".man"))
def test_packing_unedited_positions_changes_nothing(path):
    document = core.read(path)
    man.set_positions(document, man.positions(document))
    assert man.serialise(document) == path.read_bytes()


def test_zenkit_plays_an_animation_made_from_nothing(tmp_path):
    document = samples.animation()
    document.events.append(man.Event(frame=2, tag="STEP", texts=["A", "B", "C", "D"]))
    positions, rotations = read_by_zenkit(samples.saved(man, document, tmp_path))
    assert np.allclose(positions, [(0, 60, 0), (0, 70, 0), (0, 80, 0)], atol=1e-3)
    assert np.allclose(rotations[:, 1], np.sin([0, 0.3, 0.6]), atol=1e-4)
    assert man.parse(man.serialise(document)).events == document.events


def test_a_position_outside_the_range_widens_it():
    document = samples.animation()
    points = man.positions(document)
    points[1, 0, 2] = -300
    man.set_positions(document, points)
    assert np.allclose(man.positions(man.parse(man.serialise(document))), points, atol=0.003)


def test_a_quaternion_and_its_negative_pack_alike():
    turn = np.array([0.5, -0.5, 0.5, 0.5])
    assert np.allclose(man.unpack_rotations(man.pack_rotations([turn, -2 * turn])), turn, atol=1e-4)


def test_samples_that_are_not_numbers_are_refused():
    with pytest.raises(FormatError, match="not a number"):
        man.pack_rotations([0, 0, 0, 0])
    with pytest.raises(FormatError, match="not a number"):
        man.set_positions(samples.animation(), np.full((3, 1, 3), np.nan))


def test_a_track_without_samples_is_refused():
    document = samples.animation()
    document.nodes = np.array([0, 1])
    with pytest.raises(FormatError, match="samples"):
        man.serialise(document)
