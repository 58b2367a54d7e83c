from pathlib import Path

from tests.atom import atom
from tests.loopback import free_port
from tests.operations.morning import brief, follow_the_news

SECRET = "hushhush4242"


def test_no_secret_reaches_a_log_a_brief_or_an_export(radar, site):
    # Every service fails, and repeats what it was sent, as real error pages do.
    def echo(asked):
        return 500, {}, f"{asked.path} {asked.query} {asked.headers}"

    site.route("/v1/messages", lambda asked: (401, {}, {"error": {"message": str(asked.headers)}}))
    site.serve(f"/{SECRET}/twitter/user/someone", atom(("A post", "https://x.com/someone/status/1", "Words.")))
    radar.env |= {
        "RADAR_ANTHROPIC_API_KEY": f"key-{SECRET}",
        "RADAR_ANTHROPIC_BASE_URL": site.url,
        "RADAR_GITHUB_TOKEN": f"token-{SECRET}",
        "RADAR_GITHUB_API_URL": site.url,
        "RADAR_BRIDGE_URL": f"{site.url}/{SECRET}",
        "RADAR_SLACK_WEBHOOK_URL": site.route(f"/slack/{SECRET}", echo),
        "RADAR_PING_URL": site.route(f"/ping/{SECRET}", echo),
        "RADAR_SMTP_URL": f"smtp://editor:{SECRET}@127.0.0.1:{free_port()}",
        "RADAR_SECRET_KEY": SECRET * 5,
    }
    follow_the_news(radar, site)
    radar.run("sources", "add", "https://x.com/someone")
    site.route(f"/{SECRET}/twitter/user/someone", echo)
    commands = [["now"], ["doctor"], ["sources", "list"], ["sources", "export"], ["stack", "export"]]
    commands += [["export", what] for what in ("candidates", "stories", "events", "spend")]
    for command in commands:
        done = radar.run(*command, check=False)
        assert SECRET not in done.stdout + done.stderr, command
    assert any(SECRET in asked.path for asked in site.requests)
    assert SECRET not in brief(radar)
    assert SECRET.encode() not in Path(radar.run("backup").stdout.strip()).read_bytes()
