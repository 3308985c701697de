# loses: main
# diagnosis: menu does the wrong thing for an item
# score: 0
def main():
    input()
