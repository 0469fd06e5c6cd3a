"""Gothic's lens flares and texture sets in the interface."""
