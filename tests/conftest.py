"""A test that asks for `blender` gets an empty Blender with Oldbones registered."""

import pytest


@pytest.fixture(scope="session")
def registered():
    pytest.importorskip("bpy")
    import oldbones

    oldbones.register()
    yield
    # The bpy module can hang at exit while an add-on is registered.
    oldbones.unregister()


@pytest.fixture
def blender(registered):
    from support.blender import clear

    clear()
