# loses: number_to_name
# diagnosis: endless printing
def number_to_name(number):
    while number:
        print("still going")
