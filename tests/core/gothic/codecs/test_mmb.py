import numpy as np
import pytest
import zenkit
from oldbones import core
from oldbones.core.errors import FormatError
from oldbones.core.gothic.codecs import mmb
from support import gothic_compiled_samples as samples
from support.corpus import corpus_file


def assert_zenkit_agrees(document, folder):
    theirs = zenkit.MorphMesh.load(samples.saved(mmb, document, folder))
    assert np.array_equal(samples.xyz(theirs.morph_positions), document.rest_positions)
    for their, our in zip(theirs.animations, document.animations, strict=True):
        assert (their.name, their.vertices) == (our.name, our.vertices.tolist())
        assert np.array_equal(samples.xyz(their.samples), our.samples.reshape(-1, 3))


def test_zenkit_finds_an_edited_morph_among_the_others(tmp_path):
    document = core.read(corpus_file("morph0.mmb"))
    document.animations[1].samples[4, 1] = (1, 2, 3)
    document.animations[3].samples = document.animations[3].samples[:5]
    assert_zenkit_agrees(document, tmp_path)


def test_zenkit_opens_a_morph_mesh_made_from_nothing(tmp_path):
    assert_zenkit_agrees(samples.morph_mesh(), tmp_path)


def test_an_animation_of_a_missing_vertex_is_refused():
    document = samples.morph_mesh()
    document.animations[0].vertices[0] = 4
    with pytest.raises(FormatError, match='"S_GROW" refers to vertex 4, but there are only 4'):
        mmb.serialise(document)
