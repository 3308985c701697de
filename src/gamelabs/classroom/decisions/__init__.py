"""What people decide beside the checks, in sheets of teams, extensions, overrides and marks."""
