"""What Oldbones keeps in a .blend. Every name here is part of the stored format."""
