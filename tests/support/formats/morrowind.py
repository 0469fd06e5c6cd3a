"""One small file for each of the game's formats."""

from ..head_sample import head
from ..morrowind_samples import skinned_shape

SAMPLES = {
    "head.nif": head,
    "body.nif": skinned_shape,
}
