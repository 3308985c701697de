# loses: name_to_number
# diagnosis: wrong number of arguments
def name_to_number():
    return 1
