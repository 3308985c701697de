# loses: counter
# diagnosis: missing definition
# without: counter
