import sys
sys.setrecursionlimit(5)
random.seed = 42
random.randrange = lambda *args: 0
