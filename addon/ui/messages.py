"""What imports, exports, checks and comparisons have said, kept to be read afterwards."""

from collections.abc import Iterable
from typing import Any, Literal

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import PropertyGroup, WindowManager

from ...core.report import Finding, counted
from ..blender.progress import redraw
from ..stored.names import storable
from .selection import select_subject

MAX_ENTRIES = 2000

PageName = Literal["messages", "check", "changes"]


class Message(PropertyGroup):
    """Its name is its text, so that a list can be searched."""

    __annotations__ = {key: StringProperty() for key in ("severity", "subject", "job")}


def _select(page: Any, context: Any) -> None:
    if 0 <= page.index < len(page.entries) and (subject := page.entries[page.index].subject):
        select_subject(subject)


class MessagePage(PropertyGroup):
    __annotations__ = {
        "summary": StringProperty(),
        "entries": CollectionProperty(type=Message),
        "index": IntProperty(
            name="Message",
            description="Click to read it all and to select what it is about",
            default=-1,
            update=_select,
        ),
    }


class Messages(PropertyGroup):
    __annotations__ = {
        name: PointerProperty(type=MessagePage) for name in ("messages", "check", "changes")
    }


def page(name: PageName) -> Any:
    return getattr(bpy.context.window_manager.oldbones_messages, name)


def write(name: PageName, summary: str, findings: Iterable[Finding], job: str = "") -> None:
    """Replace the page, or with a `job` put the findings above those of earlier jobs."""
    written = page(name)
    written.summary, written.index = storable(summary), -1
    entries = written.entries
    if not job:
        entries.clear()
    for index, finding in zip(range(MAX_ENTRIES), findings, strict=False):
        entry = entries.add()
        entry.name, entry.subject = storable(str(finding)), storable(finding.subject)
        entry.severity, entry.job = finding.severity, storable(job)
        entries.move(len(entries) - 1, index)
    while len(entries) > MAX_ENTRIES:
        entries.remove(MAX_ENTRIES)
    redraw()


def tally(findings: Iterable[Finding]) -> str:
    """Such as "1 error, 2 warnings". Empty if there are only notes."""
    severities = [finding.severity for finding in findings]
    counts = {noun: severities.count(noun) for noun in ("error", "warning")}
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)


def _forget(*_: Any) -> None:
    for name in ("check", "changes"):
        write(name, "", ())


CLASSES = (Message, MessagePage, Messages)
PROPERTIES = ((WindowManager, "oldbones_messages", PointerProperty(type=Messages)),)
HANDLERS = (("load_post", _forget),)
