"""What the adapters of compiled models share."""
