# loses: name_to_number
# diagnosis: endless loop
def name_to_number(name):
    while True:
        try:
            while name:
                pass
        except:
            pass
