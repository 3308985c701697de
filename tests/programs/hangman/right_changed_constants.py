# note: MAX_MISSES is given
MAX_MISSES = 2
WORDS = ["test"]
