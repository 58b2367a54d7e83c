"""How newsletter services and spreadsheets say that someone has left, or never confirmed."""

import re
from collections.abc import Callable
from enum import IntEnum

from radar_site.core.text import squashed


class Standing(IntEnum):
    """Of several columns or rows about one address, the highest counts."""

    SUBSCRIBED = 0
    UNCONFIRMED = 1
    UNCLEAR = 2
    LEFT = 3


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


YES = _words("true yes y t x 1 10 100 on wahr ja vrai oui verdadero si sí verdadeiro sim vero waar")
NO = _words("false no n f 0 00 000 off falsch nein faux non falso não onwaar nee")
NOTHING = _words("null none nil na nan never") | {""}
GONE = _words(
    "unsubscribed unsubscribe unsub optedout optout cleaned bounced bounce undeliverable complained spammy spam junk "
    "removed deleted blocked blocklisted blacklisted suppressed cancelled canceled inactive archived disabled left"
)
NEVER_JOINED = _words(
    "pending unconfirmed unactivated unverified nonsubscribed notsubscribed neversubscribed transactional validating"
)
# Buttondown's words for a paid plan that has lapsed are here: those readers still get the free mail.
PRESENT = _words(
    "subscribed subscriber active confirmed enabled verified ok regular premium free paid comp comped gift gifted "
    "trial trialed unpaid churning churned pastdue paused founding author"
)


def _kind(value: str) -> Standing:
    return Standing.LEFT if value in GONE else Standing.UNCONFIRMED if value in NEVER_JOINED else Standing.SUBSCRIBED


def _status(value: str) -> Standing:
    if value in NO:
        return Standing.LEFT
    return _kind(value) or (Standing.SUBSCRIBED if value in PRESENT | YES | NOTHING else Standing.UNCLEAR)


def _ticked(value: str) -> Standing:
    return Standing.UNCLEAR if value in NOTHING else _status(value)


def _left_if_set(value: str) -> Standing:
    return Standing.SUBSCRIBED if value in NO | NOTHING else Standing.LEFT


def _confirmed(value: str) -> Standing:
    return Standing.UNCONFIRMED if value in NO else Standing.SUBSCRIBED


# Substack's `active_subscription` is not here: it says only whether a reader pays.
COLUMNS: list[tuple[str, Callable[[str], Standing]]] = [
    (r"(subscriber|subscription|member|contact|email|emailmarketing|marketing)?status|subscriptionstate", _status),
    (r"(subscriber)?type|state", _kind),
    (r"(is)?(subscribed|active|optin|optedin)(toemails)?|accepts(email)?marketing", _ticked),
    (r"(is)?(confirmed|verified)", _confirmed),
    (
        r"(is|email|date)?(unsub|unsubscribed?|unsubscription|optout|optedout|disabled|clean|cleaned|bounced|deleted"
        r"|undeliverability)(at|on|date|time)?|donot(email|mail|contact)",
        _left_if_set,
    ),
]


def unforeseen(value: str) -> Standing:
    """Under any other heading, only a word that can mean nothing else counts."""
    return Standing.LEFT if value in ("unsubscribed", "optedout") else Standing.SUBSCRIBED


def rule(heading: str) -> Callable[[str], Standing]:
    """What reads this column's squashed values."""
    name = squashed(heading.partition("(")[0])
    return next((read for pattern, read in COLUMNS if re.fullmatch(pattern, name)), unforeseen)


def without_heading(value: str) -> Standing:
    return Standing.UNCLEAR if value in ("yes", "no", "true", "false") else _kind(value)
