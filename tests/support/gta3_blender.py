"""What a map maker does in Blender."""

import bpy
from oldbones.addon import export_file, import_file
from oldbones.core import read
from support.blender import activate
from support.gta3_samples import SAMPLES, contents


def open_dock(folder, extension):
    """Save the four samples as dock.*, and open one."""
    for each, data in SAMPLES.items():
        (folder / f"dock{each}").write_bytes(data)
    import_file(folder / f"dock{extension}")
    return folder / f"dock{extension}"


def named(name):
    return bpy.data.objects[name]


def panel(*objects):
    activate(*objects)
    return bpy.context.scene.oldbones_gta3


def duplicate(component):
    activate(component)
    bpy.ops.oldbones.gta3_select_components()
    bpy.ops.object.duplicate()
    return bpy.context.object


def delete(component):
    activate(component)
    bpy.ops.oldbones.gta3_select_components()
    bpy.ops.object.delete()


def add_shape(component, kind, **transform):
    activate(component)
    getattr(bpy.ops.oldbones, f"add_gta3_{kind}")()
    for key, value in transform.items():
        setattr(bpy.context.object, key, value)
    return bpy.context.object


def saved(path, **options):
    export_file(path, **options)
    return read(path)


def compiled(path, **options):
    """The placements, and the definitions and collision models by name."""
    export_file(path, all_three=True, **options)
    return read_map(path)


def read_map(path):
    placed, defined, solid = (read(path.with_suffix(each)) for each in (".ipl", ".ide", ".col"))
    definitions = {row.model: row for row in defined.definitions}
    return placed.instances, definitions, {model.name: model for model in solid.models}


def warnings(path, **options):
    return "\n".join(export_file(path, **options).warnings)


def new_component(name):
    bpy.ops.oldbones.add_gta3_component()
    bpy.context.object.name = name
    return bpy.context.object


def written(path, **options):
    """The files that an export changes, by name."""
    top = next((each for each in path.parents if each.name == "data"), path.parent)
    before = contents(top)
    export_file(path, **options)
    return {name: data for name, data in contents(top).items() if before.get(name) != data}
