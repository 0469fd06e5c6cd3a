"""Small Gothic text files, and ways to compare and re-save them."""

import codecs
import difflib

import numpy as np
from oldbones.core import write
from oldbones.core.gothic.codecs import asc

# A hip and a skinned quad in the manner of the game's own exporter.
SKINNED_ASC = b"""*3DSMAX_ASCIIEXPORT\t108
*COMMENT "a test {model}"
*SCENE {
\t*SCENE_FIRSTFRAME 0
\t*SCENE_LASTFRAME 1
\t*SCENE_FRAMESPEED 25
\t*SCENE_TICKSPERFRAME 192
}
*MATERIAL_LIST {
\t*MATERIAL_COUNT 1
\t*MATERIAL 0 {
\t\t*MATERIAL_NAME "Cloth"
\t\t*NUMSUBMTLS 1
\t\t*SUBMATERIAL 0 {
\t\t\t*MATERIAL_NAME "Wool"
\t\t\t*MATERIAL_DIFFUSE 0.500000\t0.250000\t0.125000
\t\t\t*MAP_DIFFUSE {
\t\t\t\t*BITMAP "C:\\maps\\wool.tga"
\t\t\t}
\t\t}
\t}
}
*HELPEROBJECT {
\t*NODE_NAME "Bip01"
\t*NODE_TM {
\t\t*NODE_NAME "Bip01"
\t\t*TM_ROW0 6.27438e-006\t-1\t0
\t\t*TM_ROW1 1\t0\t0
\t\t*TM_ROW2 -0\t-0\t1
\t\t*TM_ROW3 0\t-7\t99.5
\t\t*TM_POS 0\t-7\t99.5
\t\t*TM_ROTAXIS 0\t0\t1
\t\t*TM_ROTANGLE 1.57079
\t}
\t*TM_ANIMATION {
\t\t*NODE_NAME  "Bip01"
\t\t*CONTROL_POS_TRACK {
\t\t\t*CONTROL_POS_SAMPLE 1\t0.0012901\t1.5\t97
\t\t\t*CONTROL_POS_SAMPLE 193\t0.0012901\t2.5\t98
\t\t}
\t}
}
*GEOMOBJECT {
\t*NODE_NAME "zm_Skirt"
\t*NODE_PARENT "BIP01"
\t*MATERIAL_REF 0
\t*MESH_SOFTSKIN {
\t\t*MESH_NUMVERTEX 4
\t\t*MESH_NUMFACES 2
\t\t*MESH_VERTEX_LIST {
\t\t\t*MESH_VERTEX    0\t0.0000\t0.0000\t0.0000
\t\t\t*MESH_VERTEX    1\t1.0000\t0.0000\t0.0000
\t\t\t*MESH_VERTEX    2\t1.0000\t1.0000\t0.0000
\t\t\t*MESH_VERTEX    3\t0.04017668962478638\t1.0000\t-0.0000
\t\t}
\t\t*MESH_FACE_LIST {
\t\t\t*MESH_FACE 0: A: 0 B: 1 C: 2 AB: 1 BC: 1 CA: 0\t *MESH_SMOOTHING 1,3 \t*MESH_MTLID 0
\t\t\t*MESH_FACE 1: A: 2 B: 3 C: 0 AB: 1 BC: 1 CA: 0\t *MESH_SMOOTHING  \t*MESH_MTLID 4
\t\t}
\t\t*MESH_NUMTVERTEX 2
\t\t*MESH_TVERTLIST {
\t\t\t*MESH_TVERT 0\t0.25\t0.75\t-1.#IND
\t\t\t*MESH_TVERT 1\t1\t0\t0
\t\t}
\t\t*MESH_NUMTVFACES 2
\t\t*MESH_TFACELIST {
\t\t\t*MESH_TFACE 0\t0\t1\t1
\t\t\t*MESH_TFACE 1\t1\t0\t0
\t\t}
\t}
}
*MESH_SOFTSKINVERTS {
zm_Skirt
4
1\t"Bip01"\t1.0
2\t"Bip01"\t0.25\t"Bip01 Spine"\t0.75
0
1\t"Bip01 Spine"\t1
}
"""

# What 3ds Max's own exporter adds: groups, cameras, keys, colours, normals and further UV sets.
MAX_ASE = b"""*3DSMAX_ASCIIEXPORT\t200
*GROUP "Props" {
  *CAMERAOBJECT {
    *NODE_NAME "Camera"
    *TM_ANIMATION {
      *CONTROL_POS_BEZIER {
        *CONTROL_BEZIER_POS_KEY 0 1 2 3 0 0 0 0 0 0 0
      }
    }
  }
  *GEOMOBJECT {
    *NODE_NAME "Shard"
    *MESH {
      *MESH_NUMVERTEX 3
      *MESH_NUMFACES 1
      *MESH_VERTEX_LIST {
        *MESH_VERTEX 0 0 0 0
        *MESH_VERTEX 1 1 0 0
        *MESH_VERTEX 2 0 1 0
      }
      *MESH_FACE_LIST {
        *MESH_FACE 0: A: 0 B: 1 C: 2
      }
      *MESH_NUMTVERTEX 0
      *MESH_MAPPINGCHANNEL 2 {
        *MESH_NUMTVERTEX 1
        *MESH_TVERTLIST {
          *MESH_TVERT 0 0.5 0.25 0
        }
      }
      *MESH_NUMCVERTEX 1
      *MESH_CVERTLIST {
        *MESH_VERTCOL 0 1 0.5 0
      }
      *MESH_NUMCVFACES 1
      *MESH_CFACELIST {
        *MESH_CFACE 0 0 0 0
      }
      *MESH_NORMALS {
        *MESH_FACENORMAL 0 0 0 1
          *MESH_VERTEXNORMAL 0 0 0 1
          *MESH_VERTEXNORMAL 1 0 1 0
          *MESH_VERTEXNORMAL 2 1.#QNAN0 0 0
      }
    }
    *PROP_CASTSHADOW 1
  }
}
"""

MDS = b"""// A gro\xdfer beetle
Model ("Beetle")
{
\tmeshAndTree ("Beetle.asc" DONT_USE_MESH)
\tregisterMesh ("Beetle_Body.asc")
\taniEnum
\t{
\t\t// Walking
\t\tani ("s_Walk" 1 "s_Walk" 0.1 0.0 M. "Walk.asc" F 1 19 FPS:10) // slow
\t\t{
\t\t\t*eventSFX (5 "Step" R:500 EMPTY_SLOT)
\t\t\t*eventTag ("DEF_WINDOW" "6 13")
\t\t}
\t\tani ("t_Back" 2 "" 0.0 0.2 .. "Walk.asc" R 0 -1)
\t\taniAlias ("s_Run" 1 "s_Run" 0.0 0.0 MI "s_Walk" R)
\t\taniBlend ("t_Run_2_Walk" "s_Walk")
\t}
}
"""

MMS = b"""morphMesh ("Flag")
{
  morphRef ("Flag.asc")
  morphAni ("S_WAVE" 1 0.1 -1 0.2 L "Flag_Wave.asc" 2 26 SPD:12.5)
}
"""

ZEN_HEADER = b"""ZenGin Archive
ver 1
zCArchiverGeneric
ASCII
saveGame 0
END
objects %-9d
END

"""

LENS_FLARES = (
    ZEN_HEADER % 0
    + b"""[LensFlareFXList % 0 0]
\t[% zCLensFlareFX 0 0]
\t\tname=string:LAMP
\t\tnumFlares=int:1
\t\t[% % 0 0]
\t\t\ttexName=string:glow.tga
\t\t\ttype=enum;FT_CORONA;FT_GLOW;FT_FLARE:1
\t\t\tsize=float:0.50
\t\t\talpha=float:200
\t\t\trangeMin=float:-50
\t\t\tposScale=float:0
\t\t[]
\t[]
[]
"""
)

OBJECT_TREE = (
    ZEN_HEADER % 3
    + b"""[% zCWayNet 0 0]
\t[first zCWaypoint 0 1]
\t\twpName=string:GATE: a=b
\t\tposition=vec3:1.50 -2 3e+002
\t[]
\t[second zCWaypoint 0 2]
\t\tunderWater=bool:1
\t\ttint=color:1 2 3 255
\t\tturn=raw:0000803f
\t\tbox=rawFloat:0 0.5
\t[]
\t[way \xa7 0 2]
\t[]
[]
"""
)

SAVED_AS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: codecs.BOM_UTF8 + data,
    "no final line end": lambda data: data.rstrip(),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n\n"),
    "trailing spaces": lambda data: data.replace(b"\n", b" \t\n"),
    "spaces for tabs": lambda data: data.replace(b"\t", b"   "),
    "ctrl-z": lambda data: data + b"\x1a",
}


def changed_lines(before, after):
    """The lines that went, after "-", and those that came, after "+"."""
    lines = (data.decode("latin-1").split("\n") for data in (before, after))
    difference = list(difflib.unified_diff(*lines, n=0))[2:]
    return [line for line in difference if line[0] in "+-"]


def line_with(data, text):
    return 1 + data[: data.index(text)].count(b"\n")


def _at(x, y, z):
    matrix = np.identity(4)
    matrix[:3, 3] = x, y, z
    return matrix


_SHARD = np.array([[0.0, 0, 0], [30, 0, 0], [0, 20, 0], [0, 0, 10]])
_SHARD_FACES = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]


def beetle(folder):
    """MDS with its files. In frame n of 1 to 19 it is at y = n, and its leg has turned n / 20."""
    body, walk = asc.Document(), asc.Document()
    for document in (body, walk):
        document.add_node("Bip01", None, _at(0, 0, 50))
        document.add_node("Bip01 Leg", "Bip01", _at(40, 0, 50))
        document.add_node("ZS_FOOT", "Bip01 Leg", _at(70, 0, 50))
    write(body, folder / "Beetle.asc")
    leg = body.add_node("zm_Leg", "Bip01 Leg", _at(40, 0, 50))
    leg.set_mesh(_SHARD + np.array([40, 0, 50]), _SHARD_FACES)
    write(body, folder / "Beetle_Body.asc")
    frames = np.arange(1, 20)
    ticks = 1 + 192 * (frames - 1)
    walk.timing.first_frame, walk.timing.last_frame = 1, 19
    for node, x, turn in zip(walk.nodes, (0, 40), (0, 1 / 20), strict=False):
        node.positions = ticks, [(x, frame, 50) for frame in frames]
        node.rotations = ticks, [(0, 0, -1, frame * turn) for frame in frames]
    (folder / "anims").mkdir()
    write(walk, folder / "anims" / "WALK.ASC")
    (folder / "Beetle.mds").write_bytes(MDS)
    return folder / "Beetle.mds"


def flag(folder):
    """MMS with its files. In frame n of 0 to 26, vertex 3 is n higher than at rest."""
    rest, wave = asc.Document(), asc.Document()
    rest.add_node("zm_Flag").set_mesh(_SHARD, _SHARD_FACES)
    node = wave.add_node("zm_Flag")
    for frame in range(27):
        vertices = _SHARD.copy()
        vertices[3, 2] += frame
        node.add_mesh_frame(192 * frame, vertices, _SHARD_FACES)
    wave.timing.last_frame = 26
    write(rest, folder / "Flag.asc")
    write(wave, folder / "Flag_Wave.asc")
    (folder / "Flag.mms").write_bytes(MMS)
    return folder / "Flag.mms"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
