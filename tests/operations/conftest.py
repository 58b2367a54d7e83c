import pytest

from radar_site.console import pipeline, upkeep
from radar_site.core import runlog


class Steps(list):
    """The names of the steps that ran. A step named in `errors` raises that error once."""

    def __init__(self):
        self.errors, self.counts = {}, {}

    def work(self, step, **options):
        self.append(step.name)
        if step.name in self.errors:
            raise self.errors.pop(step.name)
        return runlog.Result("Done.", self.counts)


@pytest.fixture
def steps(db, monkeypatch):
    """Stands in for the steps' own work, for tests of their order alone."""
    ran = Steps()
    monkeypatch.setattr(pipeline, "import_string", lambda path: ran.work)
    monkeypatch.setattr(upkeep, "run_if_due", lambda: None)
    return ran
