# loses: name_to_number
# diagnosis: endless loop
import itertools
def name_to_number(name):
    return sum(itertools.count(len(name)))
