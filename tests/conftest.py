import os
import shutil

import hypothesis
import pytest
from click.testing import CliRunner
from django.db import connection
from django.utils.module_loading import import_string

from radar_site.console import cli
from radar_site.core.models import Run, Step
from tests.loopback import Site
from tests.postgres import Postgres, find_programs
from tests.program import Radar

UNTIMED = {"deadline": None, "suppress_health_check": [hypothesis.HealthCheck.too_slow]}
hypothesis.settings.register_profile("seeded", derandomize=True, max_examples=60, database=None, **UNTIMED)
hypothesis.settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    # Compressed bytes hold the time, and parallel workers must agree on every test's name.
    return argname if isinstance(val, bytes) else None


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("RADAR_TEST_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.RADAR_HOME = tmp_path / "home"
    settings.RADAR_HOME.mkdir()
    return settings.RADAR_HOME


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def step(db):
    return Step.objects.create(run=Run.objects.create(kind=Run.Kind.CYCLE), name="test")


@pytest.fixture
def jobs(monkeypatch):
    """Jobs handed to `enqueue`, as (dotted path, args). `jobs.run()` does them here, in place of the workers."""

    class Jobs(list):
        def run(self):
            while self:
                path, args = self.pop(0)
                import_string(path)(*args)

    queued = Jobs()
    monkeypatch.setattr("radar_site.core.jobs.async_task", lambda runner, path, *args: queued.append((path, args)))
    return queued


@pytest.fixture
def command(db):
    """Run a `radar` subcommand in this process, on the test database. A `RadarError` is raised as it is."""

    def run(name, *args, input=None):
        return CliRunner().invoke(cli.load(name), [*map(str, args)], input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("needs PostgreSQL")
    server = Postgres()
    yield server
    server.close()


@pytest.fixture
def radar(request, tmp_path):
    """The installed program in an empty home, on the kind of database that the suite is running on."""
    url = request.getfixturevalue("postgres").new_database() if connection.vendor == "postgresql" else ""
    return Radar(tmp_path / "program-home", RADAR_DATABASE_URL=url)


@pytest.fixture(scope="session")
def needs():
    """The path of a system program. Without it the test is skipped, which CI counts as a failure."""

    def find(program):
        return shutil.which(program) or shutil.which(program, path="/usr/sbin") or pytest.skip(f"needs {program}")

    return find
