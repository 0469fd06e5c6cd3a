"""A compiled texture's name and size."""

from ...context import Context
from ...game.rules import FILE, Findings
from ..codecs import tex
from ..texture_names import COMPILED_ENDING


def check(document: tex.Document, context: Context) -> Findings:
    if not context.path.name.upper().endswith(COMPILED_ENDING):
        yield FILE.warning(f"the game looks for NAME.TGA as NAME{COMPILED_ENDING}", "Rename it")
    if any(side.bit_count() != 1 for side in (document.width, document.height)):
        message = f"it is {document.width} by {document.height} pixels"
        yield FILE.warning(message, "Make each side a power of two")
