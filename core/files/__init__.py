"""Folders, finding files in them and saving. It deals in bytes and knows no format."""
