"""A backup is one SQLite file, whichever database Radar runs on. That is also how it moves between them."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, OperationalError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState
from django.utils import timezone
from django_q.models import OrmQ, Schedule

from digests.models import Digest, Subscriber
from radar_site.console import firstuse, health, homelocks
from radar_site.core import killswitch, leases
from radar_site.core.errors import RadarError
from radar_site.core.models import Heartbeat, KillSwitch, Lease

FILE = "backup"  # The alias under which Django opens a backup.
BATCH = 2000
RUNNING = "Radar is running. End `radar serve` and every `radar worker`, then restore."
REWOUND = "A backup was restored while this was being mailed. Some of those who are waiting may have had it."


@contextmanager
def _opened(path: Path) -> Iterator[MigrationExecutor]:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}
    connections.settings[FILE] = connections.configure_settings({DEFAULT_DB_ALIAS: database})[DEFAULT_DB_ALIAS]
    try:
        yield MigrationExecutor(connections[FILE])
    finally:
        connections[FILE].close()
        del connections[FILE]
        del connections.settings[FILE]


def _copy_file(source: str | Path, target: str | Path) -> None:
    """SQLite's own backup reads one moment's state, even while others write."""
    with closing(sqlite3.connect(source)) as reading, closing(sqlite3.connect(target, timeout=20)) as writing:
        reading.backup(writing)


def _copy_rows(state: ProjectState, source: str, target: str) -> None:
    """Replace every row of `target`. The migrations' own models are used, so that an older schema copies too."""
    models = [model for model in state.apps.get_models(include_auto_created=True) if not model._meta.proxy]
    database = connections[target]
    with transaction.atomic(using=target), database.cursor() as cursor:
        for statement in database.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        for model in models:
            for field in model._meta.fields:
                vars(field).update(auto_now=False, auto_now_add=False)
            rows = model._base_manager.using(source).order_by().iterator(BATCH)
            while batch := list(islice(rows, BATCH)):
                model._base_manager.using(target).bulk_create(batch)
        for statement in database.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _dump(path: Path) -> None:
    if connection.vendor == "sqlite":
        _copy_file(connection.settings_dict["NAME"], path)
        return
    applied = MigrationExecutor(connection).loader.applied_migrations
    with _opened(path) as backup, transaction.atomic():
        plan = backup.migration_plan(backup.loader.graph.leaf_nodes())
        state = backup.migrate([], plan=[move for move in plan if (move[0].app_label, move[0].name) in applied])
        connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        _copy_rows(state, DEFAULT_DB_ALIAS, FILE)


def _dated(label: str, folder: Path | None = None) -> Path:
    folder = folder or settings.RADAR_HOME / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{label}-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"


def back_up(path: Path | None = None, *, label: str = "radar") -> Path:
    if path is None or path.is_dir():
        path = _dated(label, path)
    if path.exists():
        raise RadarError(f"{path} is already there. Choose another name.")
    if not path.parent.is_dir():
        raise RadarError(f"There is no folder {path.parent}.")
    # Written beside its place and moved there whole, so that a file with this name is always a full backup.
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".backup-", delete=False) as draft:
        try:
            _dump(Path(draft.name))
            with closing(sqlite3.connect(draft.name)) as written:
                written.execute("PRAGMA journal_mode=DELETE")
            os.fsync(draft.fileno())
            Path(draft.name).rename(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return path


def is_damaged(alias: str = DEFAULT_DB_ALIAS) -> bool:
    database = connections[alias]
    if database.vendor != "sqlite" or not Path(database.settings_dict["NAME"]).exists():
        return False
    try:
        return bool(database.cursor().execute("PRAGMA quick_check").fetchone() != ("ok",))
    except OperationalError:
        raise  # Locked, full or read-only, which is not the file's fault.
    except DatabaseError:
        return True


def _upgrade(backup: MigrationExecutor) -> None:
    applied = set(backup.loader.applied_migrations)
    if ("core", "0001_initial") not in applied or is_damaged(FILE):
        raise DatabaseError
    firstuse.refuse_newer(applied, "This backup")
    backup.migrate(backup.loader.graph.leaf_nodes())
    # Locks, jobs and logins belong to the moment of the backup. Jobs are also signed with its secret key.
    for model in (Lease, Heartbeat, KillSwitch, OrmQ, Schedule, Session):
        model.objects.using(FILE).all().delete()
    mailing = Digest.objects.using(FILE).public().filter(mail_status=Digest.Mail.SENDING)
    mailing.update(mail_status=Digest.Mail.PAUSED, mail_note=REWOUND)


def _keep_out_those_who_left(backup: Path) -> None:
    """A reader's wish to leave, or to be erased, outlasts a restore."""
    with _opened(backup), transaction.atomic(using=FILE):
        for left in Subscriber.objects.exclude(status=Subscriber.Status.ACTIVE).iterator(BATCH):
            earlier = Subscriber.objects.using(FILE).listed().filter(key=left.key)
            earlier.update(status=left.status, email=left.email, left_at=left.left_at)


def _keep_what_is_there() -> Path:
    if is_damaged():
        connection.close()
        name, kept = connection.settings_dict["NAME"], _dated("damaged")
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(name + suffix).rename(f"{kept}{suffix}")
        firstuse.prepare()
        return kept
    firstuse.prepare()
    if health.other_clusters().exists() or any(map(leases.is_alive, Lease.objects.all())):
        raise RadarError(RUNNING)
    return back_up(label="before-restore")


@homelocks.held("running", refusal=RUNNING)
def restore(path: Path) -> Path:
    """Replace the database with a backup, and leave the kill switch on. Gives a copy of what was replaced."""
    with tempfile.TemporaryDirectory(dir=settings.RADAR_HOME) as scratch:
        copy = Path(shutil.copyfile(path, Path(scratch) / "backup.sqlite3"))
        try:
            with _opened(copy) as backup:
                _upgrade(backup)
        except DatabaseError:
            raise RadarError(f"{path} is not a Radar backup, or is damaged. Nothing was changed.") from None
        replaced = _keep_what_is_there()
        _keep_out_those_who_left(copy)
        # Set first: a restore rewinds deliveries and spend, and must not come up running if it is cut short.
        killswitch.stop()
        if connection.vendor == "sqlite":
            connection.close()
            _copy_file(copy, connection.settings_dict["NAME"])
        else:
            with _opened(copy) as backup:
                _copy_rows(backup.loader.project_state(), FILE, DEFAULT_DB_ALIAS)
    killswitch.stop()
    return replaced
