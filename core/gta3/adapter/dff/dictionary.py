"""The TXD that is saved with a DFF."""

from pathlib import Path

from ....changes import Changes
from ....context import Context
from ....files.disk import in_archive
from ....text import code_page
from ... import textures
from ...codecs import txd
from ..txd.writing import DictionaryWriter, has_new_pixels, own_name, used_materials


def write_textures(changes: Changes, context: Context) -> dict[int, str]:
    """Adds the TXD to the outputs if it gains a picture. Gives each material's texture name."""
    materials = [each for each in used_materials(changes.after) if "base" in each.textures]
    bases = [each.textures["base"] for each in used_materials(changes.before) if each.textures]
    known = {base.name for base in bases}
    names = {each.id: each.textures["base"].name for each in materials}
    painted = [each for each in materials if has_new_pixels(each.textures["base"])]
    if not painted and known.issuperset(names.values()):
        return names
    stored = context.source.companions.get(textures.COMPANION) if context.source else None
    document = textures.PARSE(stored[1], stored[0]) if stored else txd.Document()
    writer = DictionaryWriter(document, context)
    # The TXD's other textures may be those of other models.
    others = writer.held.keys() - {code_page.lower(own_name(base)) for base in bases}
    names = writer.add(materials, others)
    if writer.changed:
        path = _place(stored[0] if stored else None, context)
        context.outputs[path] = writer.result()
        there = textures.textures_in(path, context) if context.lookup.is_file(path) else {}
        lacking = set(map(code_page.lower, names.values())) - there.keys()
        needed = {key: each for key, each in writer.held.items() if key in lacking}
        context.additions[path] = document.holding(list((needed | writer.changed).values()))
    return names


def _place(imported: Path | None, context: Context) -> Path:
    """Where it came from while the model stays in its folder, and otherwise beside the model."""
    path, model = context.path.absolute(), context.source.path if context.source else None
    name = f"{path.stem}.txd"
    if imported and model:
        is_namesake = imported.stem.lower() == model.stem.lower()
        if not is_namesake or path.stem.lower() == model.stem.lower():
            if path.parent == model.absolute().parent and not in_archive(imported):
                return imported
            name = imported.name
    return context.lookup.place(path.parent, name)
