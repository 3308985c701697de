# loses: everything
# diagnosis: missing colon
def helper(name)
    return name
