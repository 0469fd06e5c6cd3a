"""Names and words that mean something to the game. It compares names in lower case."""

BOUNDING_BOX = "bounding box"
"""The node by whose box a creature collides. Nothing under it is drawn."""
TYPES_BY_NAME = {name.lower(): name for name in ("RootCollisionNode", "AvoidNode")}
"""Other tools take a node's name for its type, so modders name it that."""
SHADOWS = ("shadow", "tri shadow")
"""Shapes whose names start so are not drawn."""
EDITOR_MARKER = "tri editormarker"
"""Nor are these, if the root has the string MRK."""
ROOT_THAT_STAYS = "bip01"
"""The one name under which a root keeps its own transform."""
PLAYS_BY_ITSELF = 0x20
"""Of an NiBSAnimationNode's flags."""


def turns_collision_off(string: str) -> bool:
    return string[:2].upper() == "NC"


def is_for_the_root(string: str) -> bool:
    """Whether this extra string counts on the root alone."""
    return string in ("MRK", "RCN") or turns_collision_off(string)
