import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def openmw():
    """The folder with Debian and OpenMW."""
    system = Path(os.environ.get("OLDBONES_OPENMW", "absent"))
    if not (system / "usr/games/openmw").exists():
        pytest.skip("OpenMW is not installed in OLDBONES_OPENMW. Run .ci/openmw")
    return system
