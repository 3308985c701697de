# loses: read_shape
# diagnosis: plays an entry that is no key
def read_shape():
    while not (len(digits := set(input("Shape: "))) == 1 and digits <= set("01234")):
        print("No such shape")
    return int(digits.pop())
