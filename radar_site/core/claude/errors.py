from radar_site.core.errors import RadarError


class NoAnswer(RadarError):
    """Claude gave nothing that can be used, so the local result stands."""


class Unavailable(NoAnswer):
    """This question was not answered and may be asked later. Others would fare no better now."""


class OverBudget(Unavailable):
    pass


class Unusable(NoAnswer):
    """The reply was refused, cut short or malformed. A smaller question may do better."""


class Lost(NoAnswer):
    def __init__(self) -> None:
        super().__init__("An earlier call may have been charged, though its reply never came. Radar doesn't pay twice.")
