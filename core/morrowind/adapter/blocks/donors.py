"""The blocks of other NIFs, from which parts were taken, in the model's own Document."""

import copy
from collections.abc import Iterable

from ....context import Context, Donor
from ...codecs import nif
from .editor import Editor
from .tree import OTHER_FILE, Tree, read_tree


def donors_of(context: Context) -> list[Donor]:
    return context.source.donors if context.source else []


def foreign_ids(context: Context) -> set[int]:
    return {id for donor in donors_of(context) for id in donor.ids.values() if id}


def graft(editor: Editor, tree: Tree, donors: Iterable[Donor]) -> Tree:
    """Append all their blocks, and return the tree with theirs. Unused ones go in the end."""
    blocks, grown = editor.document.blocks, Tree(tree)
    for donor in donors:
        shift = len(blocks)
        blocks += copy.deepcopy(donor.document.blocks)
        for block in blocks[shift:]:
            nif.rewrite_links(block, lambda link, shift=shift: link.target + shift)  # type: ignore[misc]
        roots = [root + shift for root in donor.document.roots if root != nif.NO_LINK]
        added = read_tree(nif.Document(blocks=blocks, roots=roots))
        ids = {
            new: donor.ids[old] for new, old in zip(added, read_tree(donor.document), strict=True)
        }
        grown |= added.renumbered(ids | {0: OTHER_FILE})
        # Text keys are the timeline's, which says whether they come along.
        for place in added.values():
            editor.remove(place.block, "extra_data", nif.NiTextKeyExtraData)
    return grown
