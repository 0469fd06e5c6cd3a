"""Between Painkiller's Documents and the Scene."""
