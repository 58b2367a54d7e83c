import pytest

from radar_site.core import killswitch

pytestmark = pytest.mark.django_db
SHARED = "postgres://db.example.org/radar"


def test_a_stop_file_made_and_removed_by_hand_stops_and_starts_radar(home):
    (home / "STOP").touch()
    with pytest.raises(killswitch.Stopped):
        killswitch.check()
    (home / "STOP").unlink()
    assert not killswitch.is_stopped()


def test_removing_the_file_still_works_after_the_home_has_moved(settings, home, tmp_path):
    settings.RADAR_DATABASE_URL = ""
    killswitch.stop()
    settings.RADAR_HOME = home.rename(tmp_path / "moved")
    killswitch.stop_file().unlink()
    assert not killswitch.is_stopped()


def test_the_switch_reaches_a_machine_with_another_home(settings, tmp_path):
    settings.RADAR_DATABASE_URL = SHARED
    killswitch.stop()
    settings.RADAR_HOME = tmp_path
    assert killswitch.is_stopped()


def test_going_on_one_machine_releases_the_one_that_stopped(settings, home, tmp_path):
    settings.RADAR_DATABASE_URL = SHARED
    killswitch.stop()
    settings.RADAR_HOME = tmp_path
    killswitch.go()
    settings.RADAR_HOME = home
    assert not killswitch.is_stopped()


def test_the_commands_set_and_clear_the_file(radar):
    radar.run("stop")
    assert (radar.home / "STOP").exists()
    refused = radar.run("now", check=False)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "radar go" in refused.stderr
    radar.run("go")
    assert not (radar.home / "STOP").exists()


def test_a_waiver_covers_only_its_block():
    killswitch.stop()
    with killswitch.waived():
        killswitch.check()
    with pytest.raises(killswitch.Stopped):
        killswitch.check()
