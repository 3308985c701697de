def read_shape(prompt="Shape? "):
    import re

    if found := re.fullmatch("[0-4]", input(prompt)):
        return int(found.group())
    return read_shape("Not a key. Shape? ")
