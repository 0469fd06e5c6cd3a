"""The bridge between the neutral Scene and Blender, and the user interface. It knows no format."""

from .exporting.files import export_file
from .importing.files import import_file

__all__ = ["export_file", "import_file"]
