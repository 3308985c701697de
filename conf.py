"""The course site. Build it with `sphinx-build -W -c . docs build/site`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "docs" / "_ext"))

from gamelabs.publish.sphinx_extension.conf import *  # noqa: F403
