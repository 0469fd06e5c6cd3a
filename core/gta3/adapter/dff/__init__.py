"""Between a DFF and a Scene: its frames are objects or bones, and its atomics are meshes."""

from .reading import to_scene
from .writing import apply, build
