"""The decisions that `z` takes back, latest first. They are kept in the editor's session."""

from typing import TypedDict

from django.http import HttpRequest

from stories.models import Decision

DEPTH = 50


class Move(TypedDict):
    """What one key or click decided."""

    label: str
    decisions: list[int]


def remember(request: HttpRequest, label: str, decisions: list[Decision]) -> None:
    move = Move(label=label, decisions=[decision.pk for decision in decisions])
    request.session["undo"] = [move, *request.session.get("undo", [])][:DEPTH]


def latest(request: HttpRequest) -> Move | None:
    return next(iter(request.session.get("undo", [])), None)


def take(request: HttpRequest, decision_id: int | None) -> Move | None:
    """The move that holds this decision. Naming it means that a stale tab undoes what it showed, or nothing."""
    moves: list[Move] = request.session.get("undo", [])
    request.session["undo"] = [move for move in moves if decision_id not in move["decisions"]]
    return next((move for move in moves if decision_id in move["decisions"]), None)
