# loses: needed_syntax
# diagnosis: counted loop for the arrow back
def needed_syntax():
    return dict(zip(PARTS, ["print", "input", "if", "for", "def"]))
