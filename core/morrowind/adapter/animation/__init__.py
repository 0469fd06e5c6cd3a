"""Controllers, their keys and text keys as tracks and markers, and back."""
