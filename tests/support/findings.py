"""Running the checks on a Document, and asking what they found."""

from oldbones.core.checking import check_document
from oldbones.core.context import Context


def check(document, path, **context):
    return check_document(document, Context(path, **context))


def faults(document, path, **context):
    """Errors and warnings, apart from textures that the samples do not bring."""
    found = check(document, path, **context)
    return [each for each in found if each.severity != "note" and "the texture" not in each.message]


def assert_found(findings, severity, words, subject=None):
    matching = [each for each in findings if words in str(each)]
    assert matching, f"{words!r} is not in {[str(each) for each in findings]}"
    assert matching[0].severity == severity
    assert matching[0].remedy
    assert subject in (None, matching[0].subject)
