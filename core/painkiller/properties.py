"""What an object of a level is to the game, which mostly goes by words in its name."""

from ..scene.properties import Property, Section

MESH, ZONE, PORTAL, ANTIPORTAL, BARRIER = "mesh", "zone", "portal", "antyp", "barrier"

_UNSEEN = {
    ANTIPORTAL: "Antiportal",
    PORTAL: "Portal",
    ZONE: "Zone",
    BARRIER: "Barrier",
    "monster": "Monster Barrier",
    "volfog": "Fog Volume",
    "vollight": "Light Volume",
}
"""By the word that makes one. Of several in a name, the first of these counts."""

TYPE = Property(
    "painkiller_type",
    "Type",
    "",
    "What it is in an MPK or a DAT. Export adds the word for that to a name that lacks it",
    choices={"": "By Its Name", MESH: "Mesh", **_UNSEEN},
)

SECTIONS = (Section("Level Object", "node", (TYPE,), kinds=("mesh",)),)


def type_by_name(name: str) -> str:
    return next((word for word in _UNSEEN if word in name.lower()), MESH)
