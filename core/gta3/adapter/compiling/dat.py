"""The lines by which gta3.dat loads a new district."""

from pathlib import Path

from ....context import Context
from ....files.saving import digest
from ...codecs import dat
from ...installation import KEYWORDS, LAYOUT, MAIN_LISTS, load_lists, loaded


def list_in_game(paths: list[Path], context: Context) -> None:
    """Add those that lie in the folder of the game or mod, and that it does not load yet."""
    files, lists = LAYOUT.files(context), load_lists(context)
    if not lists or f"data/{lists[-1].name.lower()}" not in MAIN_LISTS or files.folder is None:
        return
    main = lists[-1]
    if not files.folder.is_relative_to(main.parents[1]):
        return
    old = data = context.lookup.read(main)
    for path in paths:
        extension, whole = path.suffix.lower(), files.folder / path.name
        if str(whole).lower() not in (str(each).lower() for each in loaded(context, extension)):
            name = "\\".join(whole.relative_to(main.parents[1]).parts)
            data = dat.with_line(data, KEYWORDS[extension], name)
    if data != old:
        context.outputs[main], context.originals[main] = data, digest(old)
