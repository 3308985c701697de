# loses: read_shape
# diagnosis: none
def read_shape():
    first = entry = input()
    while entry not in list("01234"):
     entry = input("No")
    return int(first) if first.isdigit() else 0
