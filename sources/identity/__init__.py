"""When two links are the same thing. docs/scanning.md lists the rules."""

from sources.identity.keys import candidate_key, digest, find_candidate
from sources.identity.links import as_given, web_address, web_link, without_tracking
from sources.identity.things import Thing, arxiv_id_of, package_of, thing_at

__all__ = [
    "Thing",
    "arxiv_id_of",
    "as_given",
    "candidate_key",
    "digest",
    "find_candidate",
    "package_of",
    "thing_at",
    "web_address",
    "web_link",
    "without_tracking",
]
