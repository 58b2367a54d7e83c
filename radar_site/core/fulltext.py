"""Full-text search that works alike on SQLite (FTS5) and PostgreSQL (a GIN index)."""

import re
from collections.abc import Sequence
from typing import TypeVar

from django.apps.registry import Apps
from django.db import connection, migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.expressions import RawSQL

QuerySetT = TypeVar("QuerySetT", bound=models.QuerySet)

MOST_WORDS = 12
# Shorter words match whole: "go" is not "google", and "m" would match nearly everything.
SHORTEST_PREFIX = 3


def _vector(columns: Sequence[str]) -> str:
    # PostgreSQL would keep "owner/name" and "llama.cpp" whole; SQLite splits them.
    joined = " || ' ' || ".join(columns)
    return f"to_tsvector('simple', translate({joined}, '/.-@<>', '      '))"


def _sqlite_statements(table: str, columns: Sequence[str]) -> list[str]:
    index, names = f"{table}_fts", ", ".join(columns)
    new, old = (", ".join(f"{row}.{column}" for column in ("id", *columns)) for row in ("new", "old"))
    add = f"INSERT INTO {index}(rowid, {names}) VALUES ({new});"
    remove = f"INSERT INTO {index}({index}, rowid, {names}) VALUES ('delete', {old});"
    return [
        f"CREATE VIRTUAL TABLE {index} USING fts5({names}, content='{table}', content_rowid='id')",
        f"INSERT INTO {index}({index}, rank) VALUES ('automerge', 12)",  # Merging in fours slows a large scan.
        f"CREATE TRIGGER {index}_insert AFTER INSERT ON {table} BEGIN {add} END",
        f"CREATE TRIGGER {index}_delete AFTER DELETE ON {table} BEGIN {remove} END",
        f"CREATE TRIGGER {index}_update AFTER UPDATE OF {names} ON {table} BEGIN {remove} {add} END",
        f"INSERT INTO {index}({index}) VALUES ('rebuild')",
    ]


def create_index(table: str, columns: Sequence[str]) -> migrations.RunPython:
    """A migration operation. Repeat it after one that makes SQLite rebuild the table, which drops triggers."""

    def drop(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        if editor.connection.vendor == "postgresql":
            editor.execute(f"DROP INDEX IF EXISTS {table}_fts")
            return
        for event in ("insert", "delete", "update"):
            editor.execute(f"DROP TRIGGER IF EXISTS {table}_fts_{event}")
        editor.execute(f"DROP TABLE IF EXISTS {table}_fts")

    def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
        drop(apps, editor)
        if editor.connection.vendor == "postgresql":
            editor.execute(f"CREATE INDEX {table}_fts ON {table} USING gin ({_vector(columns)})")
            return
        for statement in _sqlite_statements(table, columns):
            editor.execute(statement)

    return migrations.RunPython(create, drop)


def compact_sqlite_indexes() -> None:
    with connection.cursor() as cursor:
        for index in (table for table in connection.introspection.table_names() if table.endswith("_fts")):
            cursor.execute(f"INSERT INTO {index}({index}) VALUES ('optimize')")


def matching(rows: QuerySetT, columns: Sequence[str], text: str) -> QuerySetT:
    """The rows that hold a word starting with each word of `text`. `columns` are those given to `create_index`."""
    words = re.findall(r"[^\W_]+", text)[:MOST_WORDS]
    if not words:
        return rows.none()
    table = rows.model._meta.db_table
    if connection.vendor == "postgresql":
        sql = f"SELECT id FROM {table} WHERE {_vector(columns)} @@ to_tsquery('simple', %s)"
        query = " & ".join(f"{word}:*" if len(word) >= SHORTEST_PREFIX else word for word in words)
    else:
        sql = f"SELECT rowid FROM {table}_fts WHERE {table}_fts MATCH %s"
        query = " ".join(f'"{word}"*' if len(word) >= SHORTEST_PREFIX else f'"{word}"' for word in words)
    return rows.filter(pk__in=RawSQL(sql, [query]))
