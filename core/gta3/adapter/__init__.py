"""Between the four formats and a Scene, in which each is components with collision shapes."""
