import gzip
import json
from pathlib import Path

import pytest

from tests.operations.morning import follow_the_news
from tests.program import Radar

FIXTURES = Path(__file__).with_name("backups")
KEPT = ("auth.user", "core", "sources", "sandbox", "stories", "digests")
OF_THE_MOMENT = ("core.killswitch", "core.lease", "core.heartbeat")


def contents(radar):
    excluded = [f"--exclude={label}" for label in OF_THE_MOMENT]
    rows = json.loads(radar.run("manage", "dumpdata", *KEPT, *excluded).stdout)
    return {(row["model"], row["pk"]): row["fields"] for row in rows}


def test_a_backup_moves_to_postgresql_and_back_whole(site, postgres, tmp_path):
    first, last = Radar(tmp_path / "first"), Radar(tmp_path / "last")
    middle = Radar(tmp_path / "middle", RADAR_DATABASE_URL=postgres.new_database())
    follow_the_news(first, site)
    first.run("now")
    first.run("approve", first.export("stories")[0]["id"])
    first.run("publish", "--yes")
    stored = contents(first)

    middle.run("restore", first.run("backup").stdout.strip())
    assert contents(middle) == stored
    last.run("restore", middle.run("backup").stdout.strip())
    assert contents(last) == stored

    for restored in (middle, last):
        assert "kill switch" in restored.run("now", check=False).stderr
        assert "Tabwright" in restored.run("search", "tabwright").stdout
        restored.run("go")
        restored.run("now")


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("*.sqlite3.gz")), ids=lambda path: path.name)
def test_a_backup_of_each_release_opens_whole(radar, fixture, tmp_path):
    backup = tmp_path / "backup.sqlite3"
    backup.write_bytes(gzip.decompress(fixture.read_bytes()))
    radar.run("restore", backup)
    restored = contents(radar)
    expected = json.loads(gzip.decompress(fixture.with_name(fixture.name.replace("sqlite3", "json")).read_bytes()))
    for row in expected:
        assert restored[row["model"], row["pk"]].items() >= row["fields"].items()
    radar.run("go")
    radar.run("now", "--only", "triage,write,digest")
    assert "MCP server" in radar.run("search", "server").stdout


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: b"not a backup", lambda data: data[: len(data) // 2]]
)
def test_a_damaged_backup_changes_nothing(radar, tmp_path, damage):
    backup = tmp_path / "backup.sqlite3"
    radar.run("backup", backup)
    backup.write_bytes(damage(backup.read_bytes()))
    assert "Nothing was changed" in radar.run("restore", backup, check=False).stderr
    assert not (radar.home / "STOP").exists()


def test_a_damaged_database_is_named_and_then_restored(tmp_path):
    radar = Radar(tmp_path / "on-sqlite")
    backup = radar.run("backup", f"{tmp_path}/new-folder/").stdout.strip()
    with (radar.home / "radar.sqlite3").open("r+b") as database:
        database.write(b"scrambled" * 2000)
    assert radar.run("export", "stories", check=False).stderr.count("\n") == 1
    assert "radar restore" in radar.run("doctor", check=False).stdout
    radar.run("restore", backup)
    assert radar.export("stories") == []
    assert next(radar.home.glob("backups/damaged-*.sqlite3")).read_bytes().startswith(b"scrambled")


def test_a_running_radar_is_backed_up_but_not_restored(radar, tmp_path):
    backup = tmp_path / "backup.sqlite3"
    with radar.served():
        radar.run("backup", backup)
        assert "Radar is running" in radar.run("restore", backup, check=False).stderr
    assert "already there" in radar.run("backup", backup, check=False).stderr
    assert backup.stat().st_mode & 0o077 == 0
    radar.run("restore", backup)


def test_a_restore_pauses_mail_under_way_and_brings_back_nobody_who_left(radar, site):
    radar.env |= {"RADAR_SMTP_URL": f"file://{radar.home}/mail", "RADAR_PUBLIC_URL": "https://news.example.org"}
    follow_the_news(radar, site)
    radar.run("now")
    radar.run("manage", "shell", "-c", "from tests.digests.samples import *; configure(from_address='ed@example.org')")
    radar.run("subscribers", "import", "-", input="ada@example.org\nbob@example.org\ncy@example.org\n")
    radar.run("approve", radar.export("stories")[0]["id"])
    radar.run("publish", "--yes")
    backup = radar.run("backup").stdout.strip()
    radar.run("subscribers", "import", "-", input="email,status\nbob@example.org,unsubscribed\n")
    radar.run("subscribers", "erase", "cy@example.org")

    radar.run("restore", backup)
    rows = contents(radar)
    readers = {(row["email"], row["status"]) for (model, _), row in rows.items() if model == "digests.subscriber"}
    assert readers == {("ada@example.org", "active"), ("bob@example.org", "unsubscribed"), ("", "erased")}
    assert rows["digests.digest", 1]["mail_status"] == "paused"
