# loses: parse
# diagnosis: takes any number
def parse(text):
    return int(text)
