# loses: Tally
# diagnosis: rounds the mean down
Tally.mean = lambda self: sum(self.sides) // len(self.sides)
