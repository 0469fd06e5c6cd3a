"""Our edits of a table put into the version that lies on disk. A module a format."""
