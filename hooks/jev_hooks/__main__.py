"""`python -m jev_hooks`."""

import sys

from jev_hooks.cli.main import main

sys.exit(main())
