"""What Gothic rejects or gets wrong. A module is named after the codec that it checks."""
