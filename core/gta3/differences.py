"""What `diff` says of two DFF or TXD files in their own terms."""

from ..differences.change import Change, Changes
from ..differences.records import record_changes
from .codecs import dff, txd
from .codecs.renderware import version_text


def of_models(old: dff.Document, new: dff.Document) -> Changes:
    return _once_for_a_version(record_changes("", old, new), old.clump.stamp, new.clump.stamp)


def of_dictionaries(old: txd.Document, new: txd.Document) -> Changes:
    changes = record_changes("", old, new)
    return _once_for_a_version(changes, old.dictionary.stamp, new.dictionary.stamp)


def _once_for_a_version(changes: Changes, old: int, new: int) -> Changes:
    """Every chunk has the version's stamp."""
    if (before := version_text(old)) == (after := version_text(new)):
        yield from changes
        return
    yield Change("version", f"from {before} to {after}")
    yield from (each for each in changes if not each.text.endswith(f"stamp from {old} to {new}"))
