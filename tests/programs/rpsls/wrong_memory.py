# loses: number_to_name
# diagnosis: runaway memory
names = []
def number_to_name(number):
    while number:
        names.append("rock" * 10**6 + str(len(names)))
