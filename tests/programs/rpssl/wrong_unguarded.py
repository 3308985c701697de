# loses: read_shape
# diagnosis: converts before checking
def read_shape():
    while (key := int(input())) not in range(5):
        print("No")
    return key
