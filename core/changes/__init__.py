"""What the user changed, found by comparing a capture with the baseline.

Converting to Blender and back loses bits, so whatever equals the baseline is taken from the Scene
that the adapter made of the file instead. Adapters then need no tolerances.
"""

from .identity import as_baseline
from .scene import Changes, compare

__all__ = ["Changes", "as_baseline", "compare"]
