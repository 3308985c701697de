def run(laps):
    """The metres in so many laps."""
    raise NotImplementedError
