from oldbones.core import read
from oldbones.core.context import Context
from oldbones.core.gothic.adapter import mdm
from oldbones.core.gothic.adapter.compiled_outline import compiled_outlines
from support.corpus import corpus_file


def test_a_mill_compiles_to_its_real_hierarchy_without_the_mesh_of_its_root():
    real = read(corpus_file("hierarchy0.mdh"))
    nodes = [(at, node.parent, node.name) for at, node in enumerate(real.nodes)]
    outlines = compiled_outlines([*nodes, (len(nodes), 0, "zm_Frill")], -1)
    assert any(outline.has_checksum(real.checksum) for outline, _ in outlines)


def test_an_asc_that_stands_in_for_a_hierarchy_is_stored_without_its_samples():
    context = Context(corpus_file("ARMOR_WORKER.MDM"))
    scene = mdm.to_scene(read(context.path), context)
    ((path, data),) = context.companions.values()
    assert len(data) < path.stat().st_size / 20
    replay = Context(context.path, companions=context.companions, replaying=True)
    for each in (scene, mdm.to_scene(read(context.path), replay)):
        assert sum(node.kind == "bone" for node in each.nodes.values()) == 34
