class RadarError(Exception):
    """A failure that the user can act on. Its text is one plain sentence, fit to show anywhere."""
