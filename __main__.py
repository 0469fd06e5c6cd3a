"""`python -m oldbones`."""

import sys

from .cli import main

sys.exit(main())
