"""Names that the formats can hold."""

import re

from .... import text
from ....report import Report

SUFFIX = "_l0"
_NOT_IN_QUOTES = re.compile(r'["\0-\x1f]')
_NOT_IN_A_ROW = re.compile(r"[\0- ,\xa0]|^#|^/(?=/)")


def without_suffix(name: str) -> str:
    return name[: -len(SUFFIX)] if name.lower().endswith(SUFFIX) else name


def for_a3d(name: str, report: Report) -> str:
    return _reported(name, _NOT_IN_QUOTES.sub("_", name), report)


def for_row(name: str, report: Report) -> str:
    return _reported(name, _NOT_IN_A_ROW.sub("_", name) or "_", report)


def _reported(name: str, fitted: str, report: Report) -> str:
    if fitted != name:
        report.warn(
            f"The file cannot spell {text.shown(name)}, so it has {text.shown(fitted)}", name
        )
    return fitted


def is_lod(name: str) -> bool:
    """Whether it is named as a model for the distance is."""
    return name.lower().startswith(("lod", "islandlod"))


def is_twin(lod: str, building: str) -> bool:
    """The game pairs them by all but the first three letters."""
    return is_lod(lod) and not is_lod(building) and twin_key(lod) == twin_key(building)


def twin_key(name: str) -> str:
    return without_suffix(name)[3:].lower()
