import numpy as np
import pytest
import zenkit
from oldbones import core
from oldbones.core.errors import FormatError
from oldbones.core.gothic.codecs import mdh
from support import gothic_compiled_samples as samples
from support.corpus import corpus_file


def test_the_checksum_of_real_hierarchies_follows_from_their_names():
    model = core.read(corpus_file("SCROLLMOB_KLOSTER.MDL"))
    for hierarchy in (core.read(corpus_file("hierarchy0.mdh")), model.hierarchy):
        assert mdh.checksum_of(node.name for node in hierarchy.nodes) == hierarchy.checksum


def test_zenkit_finds_an_edited_node_among_the_others(tmp_path):
    document = core.read(corpus_file("hierarchy0.mdh"))
    document.nodes[2].matrix = samples.hierarchy().nodes[1].matrix
    theirs = zenkit.ModelHierarchy.load(samples.saved(mdh, document, tmp_path))
    for their, our in zip(theirs.nodes, document.nodes, strict=True):
        assert (their.name, their.parent) == (our.name, our.parent)
        assert np.array_equal(samples.xyz(their.transform.columns), np.transpose(our.matrix)[:, :3])


def test_a_node_follows_its_parent():
    document = samples.hierarchy()
    document.nodes[0].matrix = [[0, -1, 0, 5], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    assert document.model_matrices()[1, :3, 3].tolist() == [-55, 0, 0]


@pytest.mark.parametrize("parent", [b"\1\0", b"\x09\0", b"\xfe\xff"])
def test_a_cycle_or_a_missing_parent_is_refused(parent):
    data = mdh.serialise(samples.hierarchy()).replace(b"ARM\n\0\0", b"ARM\n" + parent)
    with pytest.raises(FormatError, match='node 1 "BIP01 ARM": its parent is node'):
        mdh.parse(data)
