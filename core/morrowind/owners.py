"""Which node or shape a block belongs to, since most blocks have no name of their own."""

from .codecs import nif


def owner_names(document: nif.Document) -> dict[int, str]:
    """By block number. A block that nothing links to is left out."""
    blocks = document.blocks
    names = {n: block.name for n, block in enumerate(blocks) if isinstance(block, nif.NiAVObject)}
    for number in document.roots[:1]:
        if root := document.get(number, nif.NiSequenceStreamHelper):
            nodes, controllers = document.tracks(root)
            for controller, node in zip(controllers, nodes.values(), strict=False):
                names[controller] = node
    waiting = list(reversed(names))
    while waiting:
        owner = waiting.pop()
        for number in nif.owned_by(blocks[owner]):
            if number not in names:
                names[number] = names[owner]
                waiting.append(number)
    return names
