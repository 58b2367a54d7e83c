from radar_site.core.errors import RadarError


class NotTested(RadarError):
    """A limit on Radar's side. It says nothing against the tool, and the trial may be repeated."""


class Broken(RadarError):
    """The package itself does not install."""


class Malware(RadarError):
    pass
