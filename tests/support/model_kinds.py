"""Each kind of model that random edits are tried on, with the edits that its format can hold."""

from collections.abc import Callable
from dataclasses import dataclass

import bpy
from oldbones.addon import export_file

from . import dff_samples
from . import gothic_compiled_samples as compiled
from . import random_edits as edits
from .rigs import key, sway, tentacle

HALF_TURN = (-1, -1, 1)
EVERY_FILE = dict.fromkeys(("all_actions", "all_three"), True)


@dataclass
class Kind:
    make: Callable
    """Writes the model at a path, with the files that belong to it."""
    name: str
    edits: list
    saved_as: tuple = ()
    """The files to export, of which the first is opened again. By default the model's own."""
    turn: tuple = (1, 1, 1)


def _modelled(build, **options):
    def make(path):
        build()
        # A creature's files are exported under its name without the x.
        export_file(path.with_name(path.name.removeprefix("x")), **EVERY_FILE, **options)

    return make


def _compiled(model, **beside):
    def make(path):
        others = {f"{path.stem}{ending}": each() for ending, each in beside.items()}
        compiled.written(path.parent, {path.name: model(), **others})

    return make


def _packed(sample):
    return lambda path: path.write_bytes(sample())


def props():
    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=5, location=(1, 2, 0))
    bpy.ops.mesh.primitive_cone_add(vertices=7, rotation=(0, 0, 0.4))


def morphing_cone():
    bpy.ops.mesh.primitive_cone_add(vertices=7, rotation=(0, 0, 0.4))
    cone = bpy.context.object
    cone.shape_key_add(name="Basis")
    block = cone.shape_key_add(name="Lean")
    block.data[7].co.x += 1
    key(block, "value", {0: 0, 24: 1})


def morphing():
    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=5, location=(1, 2, 0))
    morphing_cone()


def rigged():
    rig, _ = tentacle()
    sway(rig)
    for bone in rig.data.bones:
        bone.name = f"Bip01 {bone.name}"
    return rig


def with_two_animations():
    rig = rigged()
    rig.animation_data.action.name = "sway"
    bpy.ops.oldbones.new_animation(name="nod")
    key(rig.pose.bones["Bip01 tip"], "rotation_quaternion", {0: (1, 0, 0, 0), 24: (0.8, 0.6, 0, 0)})


MORPHING = edits.MESHES + 2 * (edits.MORPHS + edits.MORPH_KEYS)
ONE_MORPHING_MESH = [each for each in MORPHING if each not in (edits.duplicate, edits.separate)]
RIGGED = edits.MESHES + 2 * (edits.BONES + edits.KEYS)
MAP = [*edits.MESHES, *edits.COMPONENTS, edits.move_component]
SKINS = [*edits.SAME_FACES, edits.paint_weight]
_MRM = _compiled(compiled.static_mesh)
_MDL_AND_MAN = _compiled(compiled.model, **{"-S_WAVE.MAN": compiled.animation})

KINDS = {
    "static nif": Kind(_modelled(props), "a.nif", edits.MESHES),
    "morphing nif": Kind(_modelled(morphing), "a.nif", MORPHING),
    "rigged nif": Kind(_modelled(rigged), "a.nif", RIGGED + edits.MORPHS),
    "nif and kf": Kind(
        _modelled(rigged, creature_files=True), "xa.nif", RIGGED, ("xa.nif", "xa.kf")
    ),
    "static pkmdl": Kind(_modelled(props), "a.pkmdl", edits.MESHES),
    "pkmdl and ani": Kind(_modelled(with_two_animations), "a.pkmdl", RIGGED),
    "mpk": Kind(_modelled(props), "a.mpk", edits.MESHES),
    "dat": Kind(_modelled(props), "a.dat", edits.MESHES),
    "static asc": Kind(_modelled(props), "a.asc", edits.MESHES),
    "morphing asc": Kind(_modelled(morphing), "a.asc", MORPHING),
    "rigged asc": Kind(_modelled(rigged), "a.asc", RIGGED),
    "mds": Kind(_modelled(with_two_animations), "a.mds", RIGGED),
    "mms": Kind(_modelled(morphing_cone), "a.mms", ONE_MORPHING_MESH),
    "a3d": Kind(_modelled(props), "a.a3d", MAP),
    "ipl": Kind(_modelled(props), "a.ipl", MAP),
    "col": Kind(_modelled(props), "a.col", edits.MESHES + edits.COMPONENTS),
    "3ds": Kind(_modelled(props), "a.3ds", edits.MESHES),
    "static dff": Kind(_modelled(props), "a.dff", edits.MESHES),
    "vehicle dff": Kind(_packed(dff_samples.van), "a.dff", edits.MESHES),
    "skinned dff": Kind(_packed(dff_samples.figure), "a.dff", edits.MESHES + 2 * edits.BONES),
    "mrm": Kind(_MRM, "A.MRM", edits.SAME_FACES),
    "mdh": Kind(_compiled(compiled.hierarchy), "A.MDH", [edits.move_bone, edits.undo]),
    "mdm": Kind(_compiled(compiled.model_mesh, **{".MDH": compiled.hierarchy}), "A.MDM", SKINS),
    "mdl and man": Kind(_MDL_AND_MAN, "A.MDL", SKINS + edits.KEYS, ("A.MDL", "A-S_WAVE.MAN")),
    "mmb": Kind(_compiled(compiled.morph_mesh), "A.MMB", [*edits.SAME_FACES, edits.reshape_key]),
    # What a compiled file cannot hold goes back to the game as a source file.
    "mrm as 3ds": Kind(_MRM, "A.MRM", edits.MESHES, ("a.3ds",)),
    "mrm as asc": Kind(_MRM, "A.MRM", edits.MESHES, ("a.asc",), HALF_TURN),
    "mdl as asc": Kind(_MDL_AND_MAN, "A.MDL", RIGGED, ("a.asc",), HALF_TURN),
    "mmb as asc": Kind(_compiled(compiled.morph_mesh), "A.MMB", MORPHING, ("a.asc",)),
}
