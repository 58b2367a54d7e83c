"""Bring the home up to date before any command runs: its tables, and on first use its starter feeds."""

import logging
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from radar_site.console import homelocks
from radar_site.core.errors import RadarError
from radar_site.core.models import Preferences

logger = logging.getLogger("radar")

# Any number, as long as every Radar on one PostgreSQL uses the same.
MIGRATION_LOCK = 0x7ADA7


def shipped_migrations() -> set[tuple[str, str]]:
    """Read from file names: loading Django's migration graph would double the start of every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }


def refuse_newer(applied: set[tuple[str, str]], what: str) -> None:
    own = {app.label for app in apps.get_app_configs() if not app.name.startswith("django")}
    if any(label in own for label, _ in applied - shipped_migrations()):
        raise RadarError(f"{what} was written by a newer Radar. Upgrade Radar to open it.")


def _applied() -> set[tuple[str, str]]:
    return set(MigrationRecorder(connection).applied_migrations())


@contextmanager
def _alone() -> Iterator[None]:
    """Leases need their table, so the first start can't use one. Closing the connection frees PostgreSQL's lock."""
    with homelocks.held("setup"):
        try:
            if connection.vendor == "postgresql":
                connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            yield
        finally:
            connection.close()


def _migrate() -> None:
    from django.core.management import call_command

    from radar_site.console import backups

    applied = _applied()
    if applied >= shipped_migrations():
        return  # Another process did it while this one waited.
    if ("core", "0001_initial") in applied:
        logger.info("Upgrading the database. A backup of it is at %s", backups.back_up(label="before-upgrade"))
    call_command("migrate", verbosity=0, skip_checks=True)


@transaction.atomic
def _seed() -> None:
    from tzlocal import get_localzone_name

    from sources import starter

    # Only once, so that feeds the editor removes stay removed.
    if Preferences.objects.filter(seeded_at=None).update(seeded_at=timezone.now()):
        Preferences.objects.update(time_zone=get_localzone_name() or "UTC")
        if settings.RADAR_STARTER_SOURCES:
            starter.seed()
    if not (env_file := settings.RADAR_HOME / ".env").exists():
        env_file.touch(mode=0o600)
        env_file.write_text(Path(__file__).with_name("env.template").read_text())


def prepare() -> None:
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        with _alone():
            # The home may be a folder that others can read, and SQLite keeps the mode it finds.
            Path(connection.settings_dict["NAME"]).touch(mode=0o600)
            _migrate()
    applied = _applied()
    refuse_newer(applied, "The database")
    if not applied >= shipped_migrations():
        with _alone():
            _migrate()
    if Preferences.load().seeded_at is None:
        _seed()
