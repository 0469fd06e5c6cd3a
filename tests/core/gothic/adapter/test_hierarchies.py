from oldbones.core import read
from oldbones.core.context import Context
from oldbones.core.gothic.adapter import mdm
from support.corpus import corpus_file


def test_an_asc_that_stands_in_for_a_hierarchy_is_stored_without_its_samples():
    context = Context(corpus_file("ARMOR_WORKER.MDM"))
    scene = mdm.to_scene(read(context.path), context)
    ((path, data),) = context.companions.values()
    assert len(data) < path.stat().st_size / 20
    replay = Context(context.path, companions=context.companions, replaying=True)
    for each in (scene, mdm.to_scene(read(context.path), replay)):
        assert sum(node.kind == "bone" for node in each.nodes.values()) == 34
