"""Finding, reading and saving files in folders and archives. It deals in bytes and no format."""
