from radar_site.core.errors import RadarError


class FetchError(RadarError):
    """A network fault or a passed limit. Its text may name the host, but never the path, which can be a secret."""


class Refused(FetchError):
    """The address is not one that Radar may connect to. Nothing was sent."""


class Unreachable(FetchError):
    """No connection could be made. Nothing was sent."""
