"""What the adapters of MPK and DAT share."""
