"""NIF and KF files of version 4.0.0.2. Each block type is a class of the same name, found here.

    document = Document()
    shape = NiTriShape(name="Tri", data=document.add(NiTriShapeData(vertices=v, triangles=t)))
    document.roots = [document.add(NiNode(children=[document.add(shape)]))]

Counts and `has_...` flags are worked out on writing; set only the arrays and lists themselves.
"""

# ruff: noqa: F403
from .controllers import *
from .document import Document as Document
from .extra_data import *
from .geometry import *
from .keys import *
from .legacy import *
from .links import NO_LINK as NO_LINK
from .links import Address as Address
from .links import Link as Link
from .links import links as links
from .links import owned_by as owned_by
from .links import rewrite_links as rewrite_links
from .nodes import *
from .objects import *
from .particles import *
from .properties import *
from .skins import *
from .textures import *

# isort: split
# Last, since it collects the block classes that the modules above define.
from .stream import *
