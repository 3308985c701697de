"""Having pytest collect a suite and run its tests. Only this package uses its private names."""
