"""An edited Scene in the game's terms: placements, their models, and what changed in each."""
