import numpy as np
import pytest
import zenkit
from oldbones import core
from oldbones.core.errors import FormatError
from oldbones.core.gothic.codecs import mdl, mdm
from support import gothic_compiled_samples as samples
from support.corpus import corpus_file


def weights_in(their_skin):
    return [
        (vertex, each.weight, each.position.y, each.index)
        for vertex, weights in enumerate(their_skin.weights)
        for each in weights
    ]


@pytest.mark.parametrize("name", ["ARMOR_WORKER.MDM", "LUMPEN1.MDM", "smoke_waterpipe.mdm"])
def test_zenkit_finds_a_repainted_weight_among_the_others(name, tmp_path):
    document = core.read(corpus_file(name))
    (skin,) = document.skins
    skin.weights["weight"][40] = 0.125
    theirs = zenkit.ModelMesh.load(samples.saved(mdm, document, tmp_path))
    ours = [(row["vertex"], row["weight"], row["position"][1], row["node"]) for row in skin.weights]
    assert weights_in(theirs.meshes[0]) == ours
    assert theirs.meshes[0].nodes == skin.nodes.tolist()
    assert theirs.checksum == document.checksum


def test_zenkit_opens_a_model_made_from_nothing(tmp_path):
    theirs = zenkit.Model.load(samples.saved(mdl, samples.model(), tmp_path))
    assert [node.name for node in theirs.hierarchy.nodes] == samples.NODES
    assert theirs.mesh.checksum == theirs.hierarchy.checksum
    attachment = theirs.mesh.attachments["BIP01 ARM"]
    assert np.array_equal(samples.xyz(attachment.positions), samples.CORNERS)
    assert weights_in(theirs.mesh.meshes[0])[2:4] == [(2, 0.25, 100, 0), (2, 0.75, 40, 1)]


def test_zenkit_finds_an_edited_attachment(tmp_path):
    document = core.read(corpus_file("SCROLLMOB_KLOSTER.MDL"))
    positions = document.meshes.attachments[0].mesh.positions
    positions[5] = (1, 2, 3)
    theirs = zenkit.Model.load(samples.saved(mdl, document, tmp_path))
    assert np.array_equal(samples.xyz(theirs.mesh.attachments["ZM_BOOK1"].positions), positions)


def test_skins_can_be_added_to_a_file_that_had_none():
    document, skins = samples.model_mesh(), samples.model_mesh().skins
    document.skins = []
    document = mdm.parse(mdm.serialise(document))
    document.skins += skins * 2
    assert len(mdm.parse(mdm.serialise(document)).skins) == 2


def test_a_skin_follows_its_nodes_by_their_weights():
    model = mdl.parse(mdl.serialise(samples.model()))
    (skin,), matrices = model.meshes.skins, model.hierarchy.model_matrices()
    assert np.allclose(skin.posed(matrices), samples.CORNERS)
    matrices[1, 0, 3] = 100
    assert skin.posed(matrices)[2].tolist() == [75, 100, 0]
    with pytest.raises(FormatError, match="a weight refers to node 1"):
        skin.posed(matrices[:1])


def test_a_weight_of_no_vertex_is_refused():
    document = samples.model_mesh()
    document.skins[0].weights["vertex"][0] = 4
    with pytest.raises(FormatError, match="a weight refers to vertex 4"):
        mdm.serialise(document)


def test_an_attachment_without_a_node_is_refused():
    document = samples.model_mesh()
    document.attached_to.clear()
    with pytest.raises(FormatError, match="1 attachments, but 0 are needed"):
        mdm.serialise(document)
