"""A timeline cut into clips, and put together again."""

from .changes import Changes
from .scene import Animation


def edited_timeline(changes: Changes) -> Animation | None:
    """The one animation that a file with a timeline is to hold."""
    animations = changes.after.animations.values()
    return next((each for each in animations if each.timeline), changes.after.playing)
