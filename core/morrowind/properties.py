"""What a modder edits on Morrowind's nodes, materials and animations, and the export options."""

from ..scene.properties import Property, Section
from .material_properties import MATERIAL_SECTIONS
from .particle_properties import PARTICLES

NODE_TYPES = {
    "NiNode": "Plain",
    "RootCollisionNode": "Collision",
    "AvoidNode": "Avoided by Actors",
    "NiLODNode": "Levels of Detail",
    "NiSwitchNode": "Switch",
    "NiBillboardNode": "Billboard",
    "NiBSAnimationNode": "Plays by Itself",
    "NiBSParticleNode": "Particle Holder",
    "NiCollisionSwitch": "Collision Switch",
    "NiSortAdjustNode": "Sorting Adjustment",
    "NiFltAnimationNode": "Flip Book",
}
TYPE = Property(
    "morrowind_type",
    "Type",
    "NiNode",
    "What the game does with the things under this node",
    choices=NODE_TYPES,
)
ACTIVE_CHILD = Property(
    "morrowind_active_child",
    "Shown Child",
    0,
    "The child that the switch shows at first, counted from 0 in the file's order",
    limits=(0, 16),
    shown_if=(TYPE.key, ("NiSwitchNode", "NiFltAnimationNode")),
)
LOD_CENTRE = Property(
    "morrowind_lod_centre",
    "Centre",
    (0.0, 0.0, 0.0),
    "The point from which the camera's distance is measured, in game units",
    shown_if=(TYPE.key, ("NiLODNode",)),
)
LOD_RANGE = Property(
    "morrowind_lod_range",
    "LOD Range",
    (0.0, 0.0),
    "On a child of a Levels of Detail node: the nearest and farthest distance that show it",
)
CHILD_ORDER = Property(
    "morrowind_child_order",
    "Order",
    -1,
    "On a child of a Switch or Levels of Detail node: its place, counted from 0. "
    "-1 takes that of a deleted child, or else the last",
    limits=(-1, 16),
)
HIDDEN = Property("morrowind_hidden", "Hidden in Game", False, "The game does not draw it")
FLAGS = Property(
    "morrowind_flags",
    "Flags",
    2,
    "The other flags, added up: 2 collides by triangles, 4 by its box, 32 plays by itself",
    limits=(0, 65534),
)
NOTE = Property("text", "Text", "", "NCO turns collision off, and MRK hides editor markers")
NOTES = Property(
    "morrowind_notes", "Extra Strings", [], "Words that the game looks for", columns=(NOTE,)
)
BOX_CENTRE = Property(
    "morrowind_box_centre", "Box Centre", (0.0, 0.0, 0.0), "The middle of the box, in game units"
)
BOX_EXTENTS = Property(
    "morrowind_box_extents",
    "Box Half Size",
    (0.0, 0.0, 0.0),
    'A creature collides by the box of its node "Bounding Box". Zero for no box',
)


LOOP = Property(
    "morrowind_loop",
    "At the End",
    2,
    "What the file's controllers do after their last key. "
    "New keys that play by themselves repeat rather than hold",
    choices={0: "Repeat", 1: "Play Backwards", 2: "Hold"},
)

WAITS = Property(
    "morrowind_waits",
    "Wait for the Game",
    False,
    "Do not play by itself although there are no text keys: for a bow, which its wielder drives",
)

CREATURE_FILES = Property(
    "creature_files",
    "All Three Creature Files",
    False,
    "Write name.nif, xname.nif and xname.kf, which a creature or an animated activator needs",
)

SECTIONS = (
    Section(
        "Node",
        "node",
        (TYPE, ACTIVE_CHILD, LOD_CENTRE, LOD_RANGE, CHILD_ORDER, HIDDEN, FLAGS, NOTES),
    ),
    Section("Bounding Box", "node", (BOX_CENTRE, BOX_EXTENTS), kinds=("empty",)),
    PARTICLES,
    *MATERIAL_SECTIONS,
    Section("Playing", "animation", (LOOP, WAITS)),
)
