"""Adding to the watch and mute lists from a story."""

from django.db import transaction

from radar_site.core.errors import RadarError
from radar_site.core.text import one_line
from stories.models import Rubric
from stories.triage import words
from stories.triage.reranking import request_rerank


@transaction.atomic
def _move(text: str, to: str, away_from: str) -> None:
    if not (new := words.phrases(one_line(text))):
        raise RadarError(f"Give a word or phrase to {to}.")
    rubric = Rubric.objects.select_for_update().get(pk=Rubric.load().pk)
    known = {phrase.lower() for phrase in new}
    lists = {
        name: [phrase for phrase in words.phrases(getattr(rubric, name)) if phrase.lower() not in known]
        for name in (to, away_from)
    }
    lists[to] += new
    Rubric.objects.update(**{name: "\n".join(phrases) for name, phrases in lists.items()})
    request_rerank()


def watch(phrase: str) -> None:
    _move(phrase, "watch", away_from="mute")


def mute(phrase: str) -> None:
    _move(phrase, "mute", away_from="watch")
