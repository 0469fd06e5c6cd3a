"""The field in which a code page is chosen."""

from typing import Any

from bpy.props import StringProperty

# Blender shows no second column, so the languages are a part of each row.
_SUGGESTIONS = [
    "cp1250: Polish, Czech, Hungarian",
    "cp1251: Russian, Ukrainian",
    "cp1252: English, German, French",
    "cp1254: Turkish",
    "cp932: Japanese",
    "cp936: Chinese",
]


def code_page_property(key: str, usual: str) -> dict[str, Any]:
    """Any other page can be typed."""

    def drop_languages(owner: Any, context: Any) -> None:
        if (row := getattr(owner, key)) in _SUGGESTIONS:
            setattr(owner, key, row.partition(":")[0])

    field = StringProperty(
        name="Code Page",
        description=f"The letters that names have, such as cp1251 for Russian. Empty takes {usual}",
        search=lambda _owner, _context, _typed: _SUGGESTIONS,
        update=drop_languages,
    )
    return {key: field}
