# loses: shuffle
# diagnosis: imported, not written
# without: shuffle
from random import *
