"""A compiled mesh, alone or inside a model."""

import numpy as np

from ...context import Context
from ...game import rules
from ...game.rules import Findings, Part
from ..codecs import mrm
from ..codecs.mesh import Mesh
from .materials import material


def check(document: mrm.Document, context: Context) -> Findings:
    return check_mesh(Part("mesh"), document.mesh, context)


def check_mesh(part: Part, mesh: Mesh, context: Context) -> Findings:
    yield from rules.finite(
        part, positions=mesh.positions, bounds=(mesh.bounds.minimum, mesh.bounds.maximum)
    )
    for submesh in mesh.submeshes:
        own = submesh.material
        user = Part("material", own.name)
        yield from material(user, context, own.texture, own.detail_texture)
        if own.detail_texture and not own.detail_scale > 0:
            message = f"its detail texture is tiled {own.detail_scale:g} times"
            yield user.warning(message, "Give it a scale above 0")
        if not all(np.isfinite(submesh.wedges[name]).all() for name in ("normal", "uv")):
            yield user.warning("a normal or a UV is infinite or not a number", "Compile it again")
