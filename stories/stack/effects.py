"""What a decision changes beyond its story, written down so that it can be taken back."""

from typing import Any

from django.apps import apps
from django.db.models import Model

from stories.stack import watching

Effects = dict[str, list[Any]]


def _place(row: Model) -> dict[str, Any]:
    return {"model": row._meta.label, "pk": row.pk}


def create(effects: Effects, row: Model, *telling: str) -> None:
    """A later change to one of the `telling` fields means that the row is wanted for its own sake."""
    row.save()
    effects.setdefault("created", []).append({**_place(row), "after": {name: getattr(row, name) for name in telling}})


def change(effects: Effects, row: Model, **values: Any) -> None:
    """`values` must be JSON: give a time as ISO text and a relation as its id."""
    before = {name: getattr(row, name) for name in values}
    for name, value in values.items():
        setattr(row, name, value)
    row.save(update_fields=list(values))
    effects.setdefault("changed", []).append({**_place(row), "before": before, "after": values})


def revert(effects: Effects) -> None:
    """A row that was changed again since keeps its newer values."""
    for effect in reversed(effects.get("changed", [])):
        rows = apps.get_model(effect["model"]).objects
        rows.filter(pk=effect["pk"], **effect["after"]).update(**effect["before"])
    for effect in effects.get("created", []):
        apps.get_model(effect["model"]).objects.filter(pk=effect["pk"], **effect["after"]).delete()
    if effects:
        watching.sync()
