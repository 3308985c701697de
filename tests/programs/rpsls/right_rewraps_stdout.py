import io, sys
sys.stdout.reconfigure(encoding="utf-8")
sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding="utf-8")
def computer_choice():
    sys.stdout.buffer.write(b"\xff\x00")
    print("\ud800", file=sys.stderr)
    return random.randint(1, 5)
