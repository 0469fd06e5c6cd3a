"""MSH models: each node is an empty, with a mesh below it for each of its slots."""

from .reading import to_scene
from .writing import apply
