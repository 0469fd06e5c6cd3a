"""Small GTA III files, written without the codecs."""

import struct
from difflib import SequenceMatcher

A3D = b"""\
# Filename: X:\\maps\\dock.a3d
# Written by: \xc8\xe2\xe0\xed \x85\xa0

Component {
  Name pier_l0
  Parent ROOT  // the top { of "the tree
  Sibling NULL
  Child lamp_L0
  XForm {
    Position 10.50, -2, 3e-05
    Quaternion 0, 0, -0.707107, 0.707107
    Scale 1, 1, 1
  }
  Pivot 1, 2, 3
  Attributes {
    ClassName "Gta Object"
    bool "Is time object" 1
    float "LOD distance" 120.000000
    string TXD docks
    colour Tint 1, 0, 0
  }
  ColMesh {
    Name "Pier deck"
    Position 0, 0, 1
    VertexArray {
      Number 4
      Vertex 0, 0, 0
      Vertex 4.00, 0, 0  # east
      Vertex 4, 2.5, 0
      # the last corner
      Vertex 0, 2.5, -1e-3
    }
    FaceArray {
      Number 2
      Face 0, 2, 1
      Face 0, 3, 2
    }
    Attributes {
      int "Surface Type" 22
    }
  }
  Notes {
    Author {
      Name "A. N. Other"
    }
  }
}
// Lit at night
Component {
  Name lamp_l0
  Parent Pier_L0
  Sibling NULL
  Child NULL
  ColBox {
    Name post
    Position 0, 0, 2
    Size 0.2, 0.2, 4
  }
  ColSphere {
    Name bulb
    Position 0, 0, 4
    Radius 0.5
  }
}
"""

IDE = b"""\
# Docks \xe4\xee\xea\x85
objs
100, pier, docks, 1, 120, 4
101, crane, docks, 2, 50.0, 250, 128 # two levels
102, crate, generic, 40, 0
end
tobj
103, lamp, docks, 1, 80, 12, 20, 6
end
2dfx
103, 0, 0, 4, 255, 0, 0, 200, 0, "coronastar", "shad_exp", 200, 0, 5, 0, 40, 9, 0, 0, 0
end
"""

IPL = b"""\
# IPL generated from Max file dock.max
inst
100, pier, 10.50, -2, 3e-05, 1, 1, 1, 0, 0, -0.707107, 0.707107
# twice the same
103, lamp, 0, 0, 0, 1, 1, 1, 0, 0, 0, 1
103, lamp, 0, 0, 0, 1, 1, 1, 0, 0, 0, 1
end
cull
0, 0, 0, -5, -5, 0, 5, 5, 9, 40, 0
end
"""


def col_model(name=b"pier\0leftovers", face=(0, 2, 1)):
    """One sphere, one box and one triangle."""
    body = struct.pack("<22sH10f", name, 0xCDCD, 5, 0, 0, 1, -2, -2, 0, 4, 3, 2)
    body += struct.pack("<I4f4B", 1, 0.5, 0, 0, 1, 7, 1, 2, 3)
    body += struct.pack("<II6f4B", 0, 1, -1, -1, 0, 1, 1, 2, 12, 0, 0, 0)
    body += struct.pack("<I9f", 3, 0, 0, 0, 4, 0, 0, 4, 2.5, 0)
    body += struct.pack("<4I4B", 1, *face, 22, 0, 0, 0)
    return b"COLL" + struct.pack("<I", len(body)) + body


COL = col_model() + col_model(b"lamp")
SAMPLES = {".a3d": A3D, ".ide": IDE, ".ipl": IPL, ".col": COL}

#: A text file as people save it.
SAVED_AS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "mixed line ends": lambda data: data.replace(b"\n", b"\r\n", 5),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "no final line end": lambda data: data.rstrip(b"\n"),
    "blank lines": lambda data: data.replace(b"\n", b"\n \n"),
    "trailing spaces": lambda data: data.replace(b"\n", b" \t\n"),
    "indented": lambda data: data.replace(b"\n", b"\n\t"),
    "tight commas": lambda data: data.replace(b", ", b","),
    "tabs for commas": lambda data: data.replace(b", ", b"\t"),
    "upper case": bytes.upper,
    "lower case": bytes.lower,
    "comments": lambda data: data.replace(b"\n", b" # \xff\n"),
}


def changed_lines(before, after):
    """The lines that an edit removed, and those that it added."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    edits = [edit[1:] for edit in edits if edit[0] != "equal"]
    return (
        [line for start, end, _, _ in edits for line in old[start:end]],
        [line for _, _, start, end in edits for line in new[start:end]],
    )


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def contents(folder):
    """Of all files in and below the folder, by file name."""
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
