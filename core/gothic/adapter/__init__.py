"""Between Gothic's Documents and the Scene."""
