"""Many items in one question. Rows are joined by id, and a batch that fails is halved until the bad item is alone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from radar_site.core.claude import gateway
from radar_site.core.claude.errors import Lost, NoAnswer, Unusable
from radar_site.core.models import Spend, Step
from stories.newsroom import prompting

SIZE = 20
THINKING_TOKENS = 3_000
TOKENS_PER_ROW = 250
# Enough to single out two bad items. Past it the fault is the model's, and halving further only costs.
MOST_FAILURES = 12


class Row(Protocol):
    @property
    def id(self) -> int: ...


R = TypeVar("R", bound=Row, covariant=True)
Item = Mapping[str, object]


class Rows(Protocol[R]):
    @property
    def items(self) -> Sequence[R]: ...


def joined(rows: Sequence[R], ids: Sequence[int]) -> dict[int, R]:
    """The row for each id, in their order. Rows for other ids are ignored; a missing or doubled one spoils all."""
    if sorted(row.id for row in rows if row.id in ids) != sorted(ids):
        raise Unusable("Claude did not answer once for each item.")
    by_id = {row.id: row for row in rows}
    return {id_: by_id[id_] for id_ in ids}


def answers(
    step: Step, prompt: str, shape: type[Rows[R]], items: Mapping[int, Item | None], key: str = "", **context: object
) -> Iterator[Mapping[int, R | NoAnswer]]:
    """Each reply's rows as it arrives, or why its items have none. Raises `Unavailable`.

    An item that no longer needs an answer is given as None. It keeps its place, so that after a crash the batch
    falls into the same halves, whose replies are stored under `key`.
    """
    parts, failures = [list(items)], list[NoAnswer]()
    while parts:
        part = parts.pop()
        if not (wanted := {id_: item for id_ in part if (item := items[id_]) is not None}):
            continue
        if len(failures) >= MOST_FAILURES:
            yield dict.fromkeys(wanted, failures[-1])
            continue
        question = gateway.Question(
            Spend.Role.TRIAGE,
            prompting.instructions(prompt),
            prompting.material(**context, items=[{"id": id_, **item} for id_, item in wanted.items()]),
            THINKING_TOKENS + TOKENS_PER_ROW * len(wanted),
            effort="medium",
            key=key and f"{key}:{part[0]}:{len(part)}",
        )
        try:
            yield joined(gateway.ask(step, question, shape).items, list(wanted))
        except (Lost, Unusable) as error:
            failures.append(error)
            if isinstance(error, Lost) or len(wanted) == 1:
                yield dict.fromkeys(wanted, error)
            else:
                parts += [part[len(part) // 2 :], part[: len(part) // 2]]


def all_answers(step: Step, prompt: str, shape: type[Rows[R]], items: Mapping[int, Item]) -> dict[int, R | NoAnswer]:
    """Save these in one transaction: a crash then leaves the same question, whose replies are stored."""
    return {id_: row for rows in answers(step, prompt, shape, items) for id_, row in rows.items()}
