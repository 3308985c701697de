import os
import sys

# `python -m` searches the current folder first, where a student's random.py may lie.
if sys.path[0] in ("", os.getcwd()):  # noqa: PTH109
    del sys.path[0]

from gamelabs.cli import main

sys.exit(main())
