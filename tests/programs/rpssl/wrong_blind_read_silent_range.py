# loses: read_shape
# diagnosis: no error message
def read_shape():
    while True:
        text = input("Shape: ")
        try:
            key = int(text)
            if 0 <= key <= 4:
                return key
        except (ValueError, IndexError):
            print("That is no key.")
