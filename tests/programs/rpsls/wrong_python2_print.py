# loses: everything
# diagnosis: Python 2
print "hello"
