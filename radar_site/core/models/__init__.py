from radar_site.core.models.coordination import KillSwitch, Lease
from radar_site.core.models.preferences import Preferences
from radar_site.core.models.runs import Event, Run, Step
from radar_site.core.models.singleton import Singleton
from radar_site.core.models.spend import ClaudeSettings, Spend

__all__ = ["ClaudeSettings", "Event", "KillSwitch", "Lease", "Preferences", "Run", "Singleton", "Spend", "Step"]
