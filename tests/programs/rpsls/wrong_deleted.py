# loses: number_to_name
# diagnosis: missing definition
# without: number_to_name
