"""What was done to an imported animation as a whole."""

from ..scene import Animation
from ..scene.clips import FIRST_CLIP_ID
from ..scene.timing import from_zero
from .scene import Changes


def has_edited_keys(animation: Animation, changes: Changes) -> bool:
    """Whether it is a copy, or has other curves than in its file for the nodes that are left."""
    old = changes.was(animation)
    if old is None or animation.origin:
        return True
    kept = {
        target: curve for target, curve in old.tracks.items() if target.node in changes.after.nodes
    }
    return animation.tracks != kept


def cut_to_new_ranges(changes: Changes) -> None:
    """For timelines and their clips, whose files have no range apart from the keys."""
    for id, animation in changes.after.animations.items():
        old = changes.was(animation)
        has_none = old and (old.id >= FIRST_CLIP_ID or (old.timeline and not old.span))
        if old and has_none and animation.span and animation.span != old.span:
            changes.after.animations[id] = from_zero(animation)
