"""What all games share of the interface: dialogs, sidebar, preferences and messages."""
