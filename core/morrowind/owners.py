"""Which node or shape a block belongs to, since most blocks have no name of their own."""

from .codecs import nif


def tracks(document: nif.Document, root: nif.NiSequenceStreamHelper) -> tuple[list[str], list[int]]:
    """A KF's node names and its controllers, which belong together by their order."""
    extras = (document.get(n, nif.NiStringExtraData) for n in document.chain(root.extra_data))
    return [extra.text for extra in extras if extra], list(document.chain(root.controller))


def owner_names(document: nif.Document) -> dict[int, str]:
    """By block number. A block that nothing links to is left out."""
    blocks = document.blocks
    names = {n: block.name for n, block in enumerate(blocks) if isinstance(block, nif.NiAVObject)}
    for number in document.roots[:1]:
        if root := document.get(number, nif.NiSequenceStreamHelper):
            nodes, controllers = tracks(document, root)
            names.update(zip(controllers, nodes, strict=False))
    waiting = list(reversed(names))
    while waiting:
        owner = waiting.pop()
        for number in nif.owned_by(blocks[owner]):
            if number not in names:
                names[number] = names[owner]
                waiting.append(number)
    return names
