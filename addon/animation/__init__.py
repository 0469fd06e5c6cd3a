"""A model's actions and clips, and which of them plays."""
