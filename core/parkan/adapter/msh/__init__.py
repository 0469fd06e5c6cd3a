"""MSH models: each node is an empty, with a mesh below it for each of its slots."""

from .model_scene import to_scene
from .saving import apply

__all__ = ["apply", "to_scene"]
