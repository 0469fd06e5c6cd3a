"""The games' files without Blender. Needs numpy alone."""

from .errors import FormatError
from .formats import read, write

__all__ = ["FormatError", "read", "write"]
