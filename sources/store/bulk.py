"""Many rows at a time. Building models and compiling `bulk_create` took longer than all the rest of a scan."""

import json
from collections.abc import Callable, Collection, Iterator
from itertools import chain
from typing import Any

from django.db import connection, models

Row = dict[str, Any]

# Rows or values in a statement. SQLite keeps the last statements that it compiled, so they should be few and small.
BATCH = 250
CACHE_KB = 32_000


def widen_cache() -> None:
    """Room for the index pages that a batch touches. With SQLite's 2 MB, each is written out and read back often."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA cache_size=-{CACHE_KB}")


def among(rows: models.QuerySet, field: str, values: Collection[str]) -> Iterator[Any]:
    """The rows whose `field` is one of `values`, however many those are."""
    listed = list(values)
    for start in range(0, len(listed), BATCH):
        yield from rows.filter(**{f"{field}__in": listed[start : start + BATCH]})


def _adapter(field: models.Field) -> Callable[[Any], Any] | None:
    if isinstance(field, models.JSONField):
        return lambda value: json.dumps(value) if value else "{}"
    return connection.ops.adapt_datetimefield_value if isinstance(field, models.DateTimeField) else None


def insert(model: type[models.Model], rows: list[Row]) -> list[int]:
    """Gives their ids. Every row names the same fields, and the others take their defaults."""
    if not rows:
        return []
    fields, columns = [field for field in model._meta.concrete_fields if not field.primary_key], []
    for field in fields:
        if field.name not in rows[0]:
            columns.append([field.get_db_prep_save(field.get_default(), connection)] * len(rows))
        else:
            column, adapt = [row[field.name] for row in rows], _adapter(field)
            columns.append(list(map(adapt, column)) if adapt else column)
    values = list(zip(*columns, strict=True))
    names = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    start_of_sql, marks = f"INSERT INTO {model._meta.db_table} ({names}) VALUES ", f"({','.join(['%s'] * len(fields))})"
    ids: list[int] = []
    with connection.cursor() as cursor:
        for start in range(0, len(values), BATCH):
            batch = values[start : start + BATCH]
            cursor.execute(f"{start_of_sql}{','.join([marks] * len(batch))} RETURNING id", list(chain(*batch)))
            ids += sorted(row[0] for row in cursor.fetchall())  # They rise with the rows, but come in any order.
    return ids
