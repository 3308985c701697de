# loses: number_to_name
# diagnosis: none
def number_to_name(number):
    return "rock"
