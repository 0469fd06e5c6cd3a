import numpy as np
import pytest
from oldbones.core import FormatError
from oldbones.core.scene import Curve, Node, Scene, Target
from oldbones.core.scene import transforms as tf
from oldbones.core.scene.animation import even_rate
from oldbones.core.scene.fitting import fit_cubic, fit_rotation
from oldbones.core.scene.limits import MAX_BONES, refuse_if_too_large
from oldbones.core.scene.spaces import spaces
from oldbones.core.scene.splicing import cut, followed_by, shifted
from oldbones.core.scene.stacks import playable_stacks, unstacked
from oldbones.core.scene.tree import parents_first

Z = np.array([0.0, 0, 1])


def test_a_quarter_turn_about_z_takes_x_to_y():
    assert tf.to_matrix(tf.from_axis_angle(Z, np.pi / 2)) @ (1, 0, 0) == pytest.approx([0, 1, 0])


def test_decomposing_undoes_composing_also_for_mirrors_and_half_turns():
    random = np.random.default_rng(1)
    rotations = np.append(random.normal(size=(47, 4)), np.eye(4)[1:], axis=0)
    scales = random.uniform(0.5, 2, (50, 3)) * random.choice([-1, 1], (50, 3))
    matrices = tf.compose(random.normal(size=(50, 3)), rotations, scales)
    assert np.allclose(tf.compose(*tf.decompose(matrices)), matrices)


def test_a_space_maps_each_channel_as_the_matrices_do():
    random = np.random.default_rng(2)
    before = tf.compose(random.normal(size=3), random.normal(size=4), np.full(3, 2.0))
    after = tf.compose(np.zeros(3), random.normal(size=4), np.full(3, 0.7))
    (space,) = spaces(before[None], after[None], 1)
    basis = {
        "translation": random.normal(size=(1, 3)),
        "rotation": tf.normalised(random.normal(size=(1, 4))),
        "scale": np.full((1, 3), 1.3),
    }
    local = {name: space.to_local(name, Curve(np.zeros(1), each)) for name, each in basis.items()}
    expected = before @ tf.compose(*basis.values()) @ after
    assert np.allclose(tf.compose(*(curve.values for curve in local.values())), expected)
    for name, curve in local.items():
        assert np.allclose(space.to_basis(name, curve).values, basis[name])


@pytest.mark.parametrize(("degrees", "keys"), [(40, 2), (120, 4), (170, 6)])
def test_keys_are_added_only_where_linear_blending_would_stray(degrees, keys):
    true = Curve(np.array([0.0, 1]), tf.from_axis_angle(Z, np.radians([0, degrees])))
    ((_, stack),) = playable_stacks({Target(1, "rotation"): true})
    (dense,) = unstacked(stack)
    times = np.linspace(0, 1, 200)
    blended = np.stack([np.interp(times, dense.times, axis) for axis in dense.values.T], axis=1)
    assert np.degrees(tf.angle_between(tf.normalised(blended), true.sample(times))).max() < 0.1
    assert len(dense.times) == keys


@pytest.mark.parametrize("turns", [1, 2, 4])
def test_whole_turns_between_two_keys_are_found(turns):
    def spin(times):
        return tf.from_axis_angle(Z, times * turns * 2 * np.pi)

    times = np.linspace(0, 1, 101)
    fitted = fit_rotation(spin, np.array([0.0, 1])).sample(times)
    assert tf.angle_between(fitted, spin(times)).max() < np.radians(0.1)


def test_a_cubic_fit_follows_a_wave():
    fitted = fit_cubic(lambda times: np.sin(9 * times)[:, None], np.array([0.0, 1]))
    times = np.linspace(0, 1, 200)
    assert np.abs(fitted.sample(times)[:, 0] - np.sin(9 * times)).max() < 2e-3


@pytest.mark.parametrize("kind", ["step", "linear", "cubic"])
def test_cut_and_joined_curves_play_as_their_parts(kind):
    random = np.random.default_rng(3)
    tangents = random.normal(size=(2, 5, 3)) if kind == "cubic" else (None, None)
    curve = Curve(np.arange(5.0), random.normal(size=(5, 3)), kind, *tangents)
    line = Curve(np.array([0.0, 1]), random.normal(size=(2, 3)))
    joined = followed_by(line, 2, shifted(cut(curve, 0.5, 3.2), 2))
    early, late = np.linspace(0, 2, 9), np.linspace(0.51, 3.19, 9)
    assert np.allclose(joined.sample(early), line.sample(early))
    assert np.allclose(joined.sample(late + 2), curve.sample(late))


def test_only_evenly_sampled_times_have_a_rate():
    assert even_rate(np.float32(np.arange(40) / 30)) == 30
    assert even_rate(np.array([0, 0.1, 0.5, 0.7])) is None


def test_a_cycle_of_parents_is_refused():
    with pytest.raises(FormatError, match="own ancestor"):
        parents_first([Node(1, "a", parent=2), Node(2, "b", parent=1)])


def test_too_many_bones_are_refused():
    scene = Scene(nodes={id: Node(id, "", "bone") for id in range(1, MAX_BONES + 2)})
    with pytest.raises(FormatError, match="10,001 bones"):
        refuse_if_too_large(scene)
