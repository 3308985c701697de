# loses: name_to_number
# diagnosis: exits the program
import sys
def name_to_number(name):
    sys.exit("Bye " + name)
