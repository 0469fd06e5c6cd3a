"""The properties and effects that make a shape's look as one Material, and back."""
