from typing import Self

from django.db import models


class Singleton(models.Model):
    """A table of one row, for what the editor tunes in the browser."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def load(cls) -> Self:
        # A page reads these up to a dozen times, and building the query took twice as long as running it.
        stored = cls._default_manager.raw(f"SELECT * FROM {cls._meta.db_table}")
        return next(iter(stored), None) or cls._default_manager.get_or_create(pk=1)[0]
