"""The parts of a Scene that several of the map's formats share."""
