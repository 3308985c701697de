# loses: read_shape
# diagnosis: no error message
def read_shape():
    while True:
        entry = input("Shape: ")
        print("That is not a key. Try again.")
        if entry in ["0", "1", "2", "3", "4"]:
            return int(entry)
