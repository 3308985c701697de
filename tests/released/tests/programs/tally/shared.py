# loses: counter
# diagnosis: shared total
def counter(amounts=[]):
    return lambda amount: amounts.append(amount) or sum(amounts)
