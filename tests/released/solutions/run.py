def run(laps):
    """The metres in so many laps."""
    return 400 * laps
