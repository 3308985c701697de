# loses: read_shape
# diagnosis: no error message
def read_shape():
    print("Pick a shape")
    while True:
        entry = input("Key: ")
        print("You typed", entry)
        if entry in list("01234"):
            return int(entry)
