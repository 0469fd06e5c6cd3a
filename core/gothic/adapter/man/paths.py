"""Where the MAN of a model's animation is saved."""

from pathlib import Path

from ....text import code_page
from ..names import file_stem


def animation_path(model: Path, name: str, imported_from: Path | None) -> Path:
    """The game finds a MAN by the names of its hierarchy and of the animation."""
    return model.with_name(f"{model.stem}-{code_page.upper(file_stem(name))}.MAN")


def borrowed_animation_path(model: Path, name: str, imported_from: Path | None) -> Path:
    """For a model that may wear another's hierarchy, as an armour does that of the humans."""
    if imported_from:
        return model.with_name(imported_from.name)
    return animation_path(model, name, None)
