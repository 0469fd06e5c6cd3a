"""A model script: its sources, frame ranges, events and the names that it refers to."""

from itertools import pairwise

from ...context import Context
from ...game import rules
from ...game.rules import FILE, Findings, Part
from ...text import shown
from ..codecs import mds
from .sources import Sources, part_of, statements


def check(document: mds.Document, context: Context) -> Findings:
    sources, animations = Sources(context), document.animations
    yield from statements(document, animations)
    if document.skeleton is None:
        yield FILE.warning("it has no meshAndTree, so the model has no skeleton", "Add one")
    for mesh in (*document.all(mds.MeshAndTree), *document.meshes):
        assert isinstance(mesh, mds.MeshAndTree | mds.RegisterMesh)
        yield from sources.present(rules.at_line(mesh.KEYWORD, "", mesh.line), mesh.source)
    names = {each.name.upper() for each in animations}
    names |= {each.name.upper() for each in document.all(mds.AniSync)}
    names |= {each.name.upper() for each in document.all(mds.AniBatch)}
    for animation in animations:
        part = part_of(animation)
        yield from _order(part, animation)
        if isinstance(animation, mds.Ani):
            yield from sources.cut(part, animation)
            yield from _events(part, animation)
        for name in _references(animation, len(names)):
            if name and name.upper() not in names:
                message = f"it refers to {shown(name)}, which this script does not define"
                yield part.warning(message, "Correct the name, unless this script is an overlay")
                break


def _references(animation: mds.Animation, defined: int) -> list[str]:
    names = [animation.next] if isinstance(animation, mds.Played | mds.AniBlend) else []
    if isinstance(animation, mds.AniAlias):
        names.append(animation.original)
    elif isinstance(animation, mds.AniComb):
        prefix = animation.prefix
        names += [f"{prefix}{n + 1}" for n in range(min(animation.count, defined + 1))]
    return names


def _order(part: Part, animation: mds.Animation) -> Findings:
    for earlier, event in pairwise(each for each in animation.events if each.frame > 0):
        if event.frame < earlier.frame:
            message = f"{event.keyword} at frame {event.frame} follows an event at {earlier.frame}"
            place = rules.at_line(part.noun, part.name, event.line)
            # The manual demands the order, but the game's own scripts do not all keep it.
            yield place.note(message, "Put the events in the order of their frames")
            return


def _events(part: Part, animation: mds.Ani) -> Findings:
    for event in animation.events:
        # The game's own scripts write 0 for "at the start", whatever the first frame.
        frame, first, last = event.frame, animation.first_frame, animation.last_frame
        if frame > 0 and (frame < first or 0 <= last < frame):
            message = f"{event.keyword} is at frame {frame}, outside its frames {first} to {last}"
            place = rules.at_line(part.noun, part.name, event.line)
            yield place.warning(message, "Use the source's frame numbers")
