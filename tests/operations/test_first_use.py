import sqlite3
import subprocess

import pytest

from tests.program import PROGRAM, Radar


@pytest.fixture
def radar(tmp_path):
    return Radar(tmp_path / "on-sqlite")


def test_several_first_commands_at_once_make_one_private_home(radar):
    radar.env["RADAR_STARTER_SOURCES"] = "1"
    starts = [subprocess.Popen([PROGRAM, "go"], env=radar.env, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [start.wait() for start in starts] == [0, 0, 0]
    assert [(radar.home / name).stat().st_mode & 0o077 for name in (".", "secret_key", ".env", "radar.sqlite3")] == [
        0
    ] * 4
    assert "simonwillison.net" in radar.run("sources", "export").stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RADAR_DAILY_BUDGET_USD", "0,50"),
        ("RADAR_DAILY_BUDGET_USD", "nan"),
        ("RADAR_MAX_AGE_DAYS", "-1"),
        ("RADAR_STARTER_SOURCES", "maybe"),
        ("RADAR_PUBLIC_URL", "radar.example.org"),
        ("RADAR_PUBLIC_URL", "https://radar.example.org:https"),
        ("RADAR_DATABASE_URL", "nosuch://user:hunter22@host/db"),
        ("RADAR_DATABASE_URL", "sqlite:///elsewhere.db"),
        ("RADAR_SMTP_URL", "smtp://me:hunter22[@127.0.0.1:25"),
        ("RADAR_IMAP_URL", "imaps://me:hunter22#x@127.0.0.1"),
        ("RADAR_HOME", __file__),
    ],
)
def test_a_bad_setting_is_one_line_that_names_it(radar, name, value):
    radar.env[name] = value
    done = radar.run("export", "stories", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith(f"radar: {name} must be")
    assert done.stderr.count("\n") == 1
    assert "hunter22" not in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_env_file_is_read_as_notepad_saves_it(radar, encoding):
    radar.home.mkdir()
    (radar.home / ".env").write_text('RADAR_MAX_AGE_DAYS = "soon"\r\n', encoding=encoding)
    assert "RADAR_MAX_AGE_DAYS must be" in radar.run("go", check=False).stderr


def test_a_mistyped_name_in_the_env_file_is_refused_with_the_right_one(radar):
    radar.home.mkdir()
    (radar.home / ".env").write_text("RADAR_DAILY_BUDGET=0.10\n")
    assert "The nearest is RADAR_DAILY_BUDGET_USD" in radar.run("now", check=False).stderr


def test_a_database_from_a_newer_radar_is_left_alone(radar):
    radar.run("go")
    with sqlite3.connect(radar.home / "radar.sqlite3") as database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('stories', '9999_x', '2030-01-01')"
        )
    assert "newer Radar" in radar.run("go", check=False).stderr


def test_a_backup_is_taken_before_a_migration(radar):
    radar.run("manage", "migrate", "sessions", "zero")
    done = radar.run("go")
    (backup,) = radar.home.glob("backups/before-upgrade-*")
    assert str(backup) in done.stderr
    assert not sqlite3.connect(backup).execute("SELECT 1 FROM sqlite_master WHERE name = 'django_session'").fetchall()


def test_a_failure_is_one_plain_line(radar, tmp_path):
    for args in (["export"], ["stack", "import", "no\nfile\x07"]):
        done = radar.run(*args, check=False)
        assert (done.returncode, done.stdout, done.stderr.removesuffix("\n").isprintable()) == (2, "", True)
    assert radar.run("sources", "add", tmp_path, check=False).stderr == f"radar: {tmp_path}: Is a directory.\n"
