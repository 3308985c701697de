"""What the rules may know of a failure: its record, the line that raised, and a trace."""
