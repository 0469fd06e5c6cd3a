"""The lines by which gta3.dat loads a new district."""

from pathlib import Path

from ....context import Context
from ....files.saving import digest
from ...codecs import dat
from ...installation import KEYWORDS, LAYOUT, MAIN_LISTS, beside, load_lists, loaded


def home(context: Context) -> tuple[Path, Path] | None:
    """The folder of the game or mod that the file goes into, and the gta3.dat that counts there."""
    files, lists = LAYOUT.files(context), load_lists(context)
    if not (lists and files.folder and f"data/{lists[-1].name.lower()}" in MAIN_LISTS):
        return None
    tops = (each.loose for each in files.installations if files.folder.is_relative_to(each.loose))
    return (top, lists[-1]) if (top := next(tops, None)) else None


def list_new_files(context: Context, *, may_be_new: bool) -> None:
    """The three files of a new district, or those that a listed one gains."""
    if (found := home(context)) is None:
        return
    (top, main), lookup = found, context.lookup
    written = {path.name.lower() for path in (context.path, *context.outputs)}
    own = {each: beside(context, each) for each in KEYWORDS}
    new = [
        each for each, at in own.items() if at.name.lower() in written and not lookup.is_file(at)
    ]
    if may_be_new and ".ipl" in new:
        new = [each for each, at in own.items() if each in new or lookup.is_file(at)]
    elif own[".ipl"] not in loaded(context, ".ipl"):
        return
    old = data = lookup.read(main)
    for each in new:
        data = dat.with_line(data, KEYWORDS[each], "\\".join(own[each].relative_to(top).parts))
    if data != old:
        # A mod that has no list gets a copy of the game's.
        path = lookup.place(top, f"data/{main.name}")
        context.outputs[path] = data
        if path == main:
            context.originals[path] = digest(old)
