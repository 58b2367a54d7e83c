from tests.loopback import free_port
from tests.program import wait_until


def test_the_demo_tries_its_own_packages_and_leaves_the_users_home_and_key_alone(radar, site, needs):
    needs("bwrap")
    radar.env |= {"RADAR_SANDBOX": "bubblewrap", "RADAR_ANTHROPIC_API_KEY": "key", "RADAR_ANTHROPIC_BASE_URL": site.url}
    with radar.started("demo", "--port", free_port()) as demo:
        wait_until(lambda: "Ctrl-C" in radar.log.read_text() or demo.poll())
    for name in ("tabwright", "whosaid"):
        assert f"pypi:{name}@1.0+sample: Worked." in radar.log.read_text()
    assert not site.requests
    assert not radar.home.exists()


def test_the_demo_tries_nothing_if_the_users_settings_say_so(radar):
    radar.home.mkdir()
    (radar.home / ".env").write_text("RADAR_SANDBOX=off")
    del radar.env["RADAR_SANDBOX"]
    with radar.started("demo", "--port", free_port()) as demo:
        wait_until(lambda: "Ctrl-C" in radar.log.read_text() or demo.poll())
    assert "switched off" in radar.log.read_text()
    assert "Trying" not in radar.log.read_text()
