"""What the user edits: a model's attributes and bounds, a shape's surface, and export options."""

from ..scene.properties import Property, Section

SURFACES = {
    0: ("Default", 0xB4B4B4),
    1: ("Tarmac", 0x46464E),
    2: ("Grass", 0x58A03C),
    3: ("Gravel", 0x968C78),
    4: ("Dirt", 0x7A5230),
    5: ("Pavement", 0xD2CDBE),
    6: ("Car", 0xD23C3C),
    7: ("Glass", 0x9CDCF0),
    8: ("See-through Cloth", 0xE6B4DC),
    9: ("Garage Door", 0xDC8232),
    10: ("Car Panel", 0xE67878),
    11: ("Thick Metal", 0x5A78A0),
    12: ("Scaffold Pole", 0xE6C832),
    13: ("Lamp Post", 0x3C7878),
    14: ("Hydrant", 0xA01E28),
    15: ("Girder", 0xB4502D),
    16: ("Chain Fence", 0x8CA0B4),
    17: ("Pedestrian", 0xF0B496),
    18: ("Sand", 0xEBDC96),
    19: ("Water", 0x286EDC),
    20: ("Crate", 0xC89650),
    21: ("Bench", 0x8C643C),
    22: ("Solid Wood", 0xAA7846),
    23: ("Rubber", 0x28282D),
    24: ("Plastic", 0xB450C8),
    25: ("Hedge", 0x28642D),
    26: ("Cliff", 0x786E64),
    27: ("Container", 0x28A096),
    28: ("News Stand", 0x6450B4),
    29: ("Wheel Base", 0x5A4650),
    30: ("Cardboard", 0xD7B98C),
    31: ("See-through Stone", 0xAABEAA),
    32: ("Metal Gate", 0x415078),
}
"""Each surface type's name, and the sRGB colour that shows it."""

PIECES = {
    0: "Default",
    1: "Bonnet",
    2: "Boot",
    3: "Front Bumper",
    4: "Rear Bumper",
    5: "Left Front Door",
    6: "Right Front Door",
    7: "Left Rear Door",
    8: "Right Rear Door",
    9: "Left Front Wing",
    10: "Right Front Wing",
    11: "Left Rear Wing",
    12: "Right Rear Wing",
}
"""These also name materials, so a further one would change a file's Scene."""

SURFACE = Property(
    "gta3_surface",
    "Surface",
    0,
    "What it is made of, which decides grip, sounds and sparks",
    choices={number: name for number, (name, _) in SURFACES.items()},
    limits=(0, 255),
)
PIECE = Property(
    "gta3_piece",
    "Piece",
    0,
    "The part of a vehicle that a hit here damages",
    choices=PIECES | {17: "Windscreen"},
    limits=(0, 255),
)

ID = Property("gta3_id", "Model Id", -1, "Its number in IDE and IPL. With -1, export gives one")
TXD = Property("gta3_txd", "TXD", "generic", "The texture dictionary, without .txd")


def _distance(key: str, label: str, default: float, description: str) -> Property:
    return Property(key, label, default, description, limits=(0, 3000))


DISTANCE = _distance("gta3_distance", "LOD Distance", 300.0, "From how far it is seen, in metres")
FURTHER_DISTANCES = (
    _distance("gta3_distance_2", "Second Level", 0.0, "For a model with two levels. 0 for none"),
    _distance("gta3_distance_3", "Third Level", 0.0, "For a model with three levels. 0 for none"),
)
TIMED = Property("gta3_timed", "Time Object", False, "Show it only between two hours")


def _hour(key: str, label: str, default: int, description: str) -> Property:
    return Property(key, label, default, description, limits=(0, 24), shown_if=(TIMED.key, (True,)))


TIME_ON = _hour("gta3_time_on", "Time On", 0, "The hour at which it appears")
TIME_OFF = _hour("gta3_time_off", "Time Off", 23, "The hour at which it disappears")
FLAGS = (
    Property("gta3_normal_cull", "Normal Cull", False, "Set the flag of this name in the IDE"),
    Property("gta3_do_not_fade", "Do Not Fade", False, "Appear at once, without fading in"),
    Property("gta3_draw_last", "Draw Last", False, "Draw it after solid things, as glass needs"),
    Property("gta3_additive", "Additive", False, "Brighten what is behind it, as lights do"),
    Property("gta3_subway", "Is Subway", False, "It is part of a tunnel"),
    Property("gta3_ignore_lighting", "Ignore Lighting", False, "Leave it out of the lighting"),
    Property("gta3_no_z_write", "No Z-buffer Write", False, "Never hide things, as for decals"),
)
"""In the order of their bits."""
OTHER_FLAGS = Property("gta3_other_flags", "Other Flags", 0, "The sum of an IDE's flags from 128")
ATTRIBUTES = (ID, TXD, DISTANCE, *FURTHER_DISTANCES, TIMED, TIME_ON, TIME_OFF, *FLAGS, OTHER_FLAGS)

_ZERO = (0.0, 0.0, 0.0)
BOUNDS = (
    Property("gta3_box_centre", "Box Centre", _ZERO, "The middle of the box round the whole model"),
    Property("gta3_box_size", "Box Size", _ZERO, "The whole extent of that box"),
    Property("gta3_sphere_centre", "Sphere Centre", _ZERO, "The middle of the sphere round it"),
    Property("gta3_sphere_radius", "Sphere Radius", 0.0, "It is drawn while this sphere is seen"),
)

AUTOMATIC, COLLISION, VISIBLE, MODEL, ZONE = range(5)
PART = Property(
    "gta3_part",
    "Use As",
    AUTOMATIC,
    "What a mesh is in a map. Automatic shows a textured or hidden one, and makes others collision",
    choices={
        AUTOMATIC: "Automatic",
        COLLISION: "Collision",
        VISIBLE: "Visible Part",
        MODEL: "Placed Model",
        ZONE: "Cull Zone",
    },
)


def _zone(key: str, label: str, default: int, description: str) -> Property:
    return Property(f"gta3_zone_{key}", label, default, description, shown_if=(PART.key, (ZONE,)))


ZONE_FLAGS = {
    1: _zone("close", "Close Camera", False, "The camera moves close to the player"),
    2: _zone("stairs", "Fixed Camera", False, "The camera stays outside the zone"),
    4: _zone("low", "Low Camera", False, "The camera is lowered, as on a boat"),
    8: _zone("no_rain", "No Rain", False, "No rain falls here"),
    16: _zone("no_police", "No Police", False, "The police stay away"),
}
"""By their values."""
ZONE_OTHER_FLAGS = _zone("flags", "Other Flags", 0, "The sum of its flags from 32")
ZONE_WANTED = _zone("wanted", "Wanted Level Drop", 0, "The row's last number")
ZONE_SETTINGS = (*ZONE_FLAGS.values(), ZONE_OTHER_FLAGS, ZONE_WANTED)

LIGHT_TEXTURES = (
    Property("gta3_light_corona", "Corona", "coronastar", "The glow's texture, in particle.txd"),
    Property("gta3_light_shadow", "Pool", "shad_exp", "The texture of its light on the ground"),
)
LIGHT_DISTANCE = _distance("gta3_light_distance", "Distance", 100.0, "From how far it is seen")
LIGHT_LOOKS = (
    Property("gta3_light_size", "Corona Size", 1.0, "How large its glow is"),
    Property("gta3_light_shadow_size", "Pool Size", 0.0, "How large its light on the ground is"),
    Property("gta3_light_shadow_strength", "Pool Strength", 40, "From 0 to 255", limits=(0, 255)),
    Property("gta3_light_mode", "Mode", 1, "When it shines or flashes: 0 always, 1 at night"),
    Property("gta3_light_reflection", "Reflection", 0, "With 1, wet roads mirror it"),
    Property("gta3_light_flare", "Lens Flare", 0, "The kind of lens flare. 0 for none"),
    Property("gta3_light_flags", "Flags", 0, "The row's last number"),
)
"""In the order of their columns."""
LIGHT_SETTINGS = (*LIGHT_TEXTURES, LIGHT_DISTANCE, *LIGHT_LOOKS)

SECTIONS = (
    Section("Attributes", "node", ATTRIBUTES, kinds=("empty",)),
    Section("Bounds", "node", BOUNDS, kinds=("empty",)),
    Section("Collision", "node", (SURFACE, PIECE), kinds=("sphere",)),
    Section("Collision", "material", (SURFACE, PIECE)),
    Section("Map", "node", (PART,), kinds=("mesh", "box")),
    Section("Cull Zone", "node", ZONE_SETTINGS, kinds=("box",)),
    Section("2dfx Light", "node", LIGHT_SETTINGS, kinds=("light",)),
)

_MAPS = (".a3d", ".ide", ".ipl", ".col")
VISIBLE_MODELS = Property(
    "visible_models",
    "Visible Models",
    True,
    "Show a map's DFF models with their textures",
    extensions=_MAPS,
)
IMPORT_OPTIONS = (VISIBLE_MODELS,)

LAST_ID = 5499
ALL_THREE = Property(
    "all_three",
    "IDE, IPL and COL",
    False,
    "Write all three files that the game loads, also those that hold no edit",
    extensions=_MAPS,
)
FIRST_ID = Property(
    "first_id",
    "First Id",
    0,
    "Number new models from here. 0 keeps the ids of the IDE of the same name and continues them",
    limits=(0, LAST_ID),
    extensions=_MAPS,
)
IDS_FROM = Property(
    "ids_from",
    "Ids From",
    "",
    "An IDE whose ids to reuse: its path, or its name in the folder that you export to",
    extensions=_MAPS,
)
EXPORT_OPTIONS = (ALL_THREE, FIRST_ID, IDS_FROM)
