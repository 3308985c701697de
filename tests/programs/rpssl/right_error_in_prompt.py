def read_shape(prompt="Shape: "):
    entry = input(prompt)
    return int(entry) if entry in list("01234") else read_shape("No such shape. Shape: ")
