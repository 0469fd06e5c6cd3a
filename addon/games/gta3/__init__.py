"""GTA III's components and collision in the interface."""
