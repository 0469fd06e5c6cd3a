"""A compiled model: a hierarchy and its meshes."""

from ...context import Context
from ...game.rules import Findings
from ..codecs import mdl
from . import mdh, mdm


def check(document: mdl.Document, context: Context) -> Findings:
    yield from mdh.check(document.hierarchy, context)
    yield from mdm.check_meshes(document.meshes, document.hierarchy, context)
