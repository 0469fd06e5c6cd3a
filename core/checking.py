"""What the game will reject or get wrong in a file that can be read."""

from importlib.util import find_spec
from typing import Any

from .context import Context
from .formats import file_type, game_module
from .report import Finding


def check_document(document: Any, context: Context) -> list[Finding]:
    """The faults of a Document of the format that `context.path` names, errors first."""
    kind = file_type(context.path)
    name = f"checks.{kind.format.codec}"
    if find_spec(f".{kind.game.key}.{name}", __package__) is None:
        return []
    findings = dict.fromkeys(game_module(kind.game, name).check(document, context))
    return sorted(findings, key=lambda finding: finding.severity != "error")
