"""Open, edit and save the files of classic PC games in Blender."""

__version__ = "0.3.0"


def register() -> None:
    """Add Oldbones to Blender. Blender calls this itself when the extension is enabled."""
    from .addon import registration
    from .cli.blender import command

    registration.register()
    command.register()


def unregister() -> None:
    """Remove everything that `register` added."""
    from .addon import registration
    from .cli.blender import command

    command.unregister()
    registration.unregister()
