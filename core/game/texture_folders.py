"""Where a game's new textures go, and which images it reads already."""

from pathlib import Path

from ..context import Context
from .installation import FolderLayout


def data_folder(layout: FolderLayout, context: Context) -> Path | None:
    """Of the mod or the game that the model is written into, if any."""
    path = context.path.absolute()
    if top := next(
        (each for each in path.parents if each.name.lower() in layout.top_folders), None
    ):
        return top.parent
    homes = (each for each in layout.files(context).installations if each.name_of(path))
    return next((each.loose for each in homes), None)


def texture_path(layout: FolderLayout, context: Context, in_game: str, name: str) -> Path:
    """In the game's folder `in_game`, or else in `textures` beside a model that lies elsewhere."""
    if folder := data_folder(layout, context):
        return context.lookup.place(folder, f"{in_game}/{name}")
    return context.lookup.place(context.path.absolute().parent, f"textures/{name}")


def below(folder: str, parts: tuple[str, ...]) -> tuple[str, ...]:
    """The steps after the last folder of this name, or else only the file's name."""
    places = [at for at, part in enumerate(parts[:-1], 1) if part.lower() == folder]
    return tuple(part for part in parts[places[-1] if places else -1 :] if part != "..")


def is_in_use(layout: FolderLayout, context: Context, path: Path, found: Path | None) -> bool:
    """Whether an image needs no copy: the model finds it, or it is among a game's textures."""
    if found and found.with_suffix("") == path.with_suffix(""):
        return True
    is_texture = any(part.lower() == "textures" for part in path.parts[:-1])
    return is_texture and any(layout.around(path, context.lookup))
