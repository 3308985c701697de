# loses: everything
# diagnosis: syntax error
def helper(name)
    return name
