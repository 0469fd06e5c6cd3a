"""What a game declares and implements, and the checks that all games share."""
