"""What the adapters of MDS and MMS scripts share."""
