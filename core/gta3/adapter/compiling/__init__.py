"""A district into the files of a map. A format's writer is named after it."""
