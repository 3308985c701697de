# loses: read_shape
# diagnosis: none
def read_shape():
    while True:
        entry = input("Key: ")
        if entry in ["0", "1", "2", "3", "4"]:
            return int(entry)
        raise ValueError("No")
