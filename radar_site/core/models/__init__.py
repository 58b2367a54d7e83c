from radar_site.core.models.coordination import Heartbeat, KillSwitch, Lease, LoginAttempt
from radar_site.core.models.preferences import Preferences
from radar_site.core.models.runs import Event, Run, Step
from radar_site.core.models.singleton import Singleton
from radar_site.core.models.spend import ClaudeSettings, Spend

__all__ = [
    "ClaudeSettings",
    "Event",
    "Heartbeat",
    "KillSwitch",
    "Lease",
    "LoginAttempt",
    "Preferences",
    "Run",
    "Singleton",
    "Spend",
    "Step",
]
