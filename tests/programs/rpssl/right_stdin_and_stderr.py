import sys
def read_shape():
    for line in sys.stdin:
        if line.strip() in map(str, range(5)):
            return int(line)
        sys.stderr.write("bad key")
