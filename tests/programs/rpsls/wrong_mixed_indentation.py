# loses: everything
# diagnosis: inconsistent indentation
def helper(name):
    name = name.lower()
	return name
