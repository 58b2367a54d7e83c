import pytest

from radar_site.console import doctor
from radar_site.core import jobs, killswitch
from tests.claude.standin import KEY, Claude
from tests.factories import make_source
from tests.loopback import free_port

pytestmark = pytest.mark.django_db


def test_a_working_radar_with_nothing_optional_has_no_fault(command):
    make_source()
    jobs.beat()
    lines = command("doctor").stdout.splitlines()
    assert {line.split()[0] for line in lines if not line.startswith(" ")} == {"ok", "off"}


def test_each_fault_comes_with_its_fix(settings):
    make_source(failures=3, last_error="It answered 500.")
    settings.RADAR_SMTP_URL = f"smtp://127.0.0.1:{free_port()}"
    settings.RADAR_PUBLIC_URL = f"http://127.0.0.1:{free_port()}"
    faults = {name: finding for name, finding in doctor.examine() if finding.is_fault}
    assert faults.keys() == {"workers", "sources", "mail", "public URL"}
    assert all(finding.fix for finding in faults.values())


@pytest.mark.parametrize(("key", "level"), [(KEY, "ok"), ("mistyped", "FAULT")])
def test_the_key_is_tried(settings, key, level):
    with Claude() as claude:
        settings.RADAR_ANTHROPIC_API_KEY, settings.RADAR_ANTHROPIC_BASE_URL = key, claude.url
        assert doctor.check("key").level == level


def test_nothing_is_asked_while_the_kill_switch_is_on(settings, site):
    settings.RADAR_PUBLIC_URL = site.url
    killswitch.stop()
    assert dict(doctor.examine())["kill switch"].is_fault
    assert not site.requests


def test_a_database_that_is_down_is_the_one_finding(radar):
    radar.env["RADAR_DATABASE_URL"] = f"postgres://radar:hunter22@127.0.0.1:{free_port()}/radar"
    done = radar.run("doctor", check=False)
    assert done.stdout.startswith("FAULT database")
    assert (done.returncode, done.stderr) == (1, "radar: 1 of the checks found a fault.\n")
    assert radar.run("export", "stories", check=False).stderr.startswith("radar: The database can't be used")
    radar.run("stop")
    assert (radar.home / "STOP").exists()


@pytest.mark.parametrize("value", ["off", "OFF"])
def test_a_sandbox_that_is_switched_off_is_no_fault(settings, value):
    settings.RADAR_SANDBOX = value
    assert doctor.check("sandbox").level == "off"
