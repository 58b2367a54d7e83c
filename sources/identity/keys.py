"""The keys under which things are stored."""

from hashlib import blake2b

from sources.identity.things import Thing, thing_at
from sources.models import Candidate


def digest(data: str | bytes) -> str:
    return blake2b(data.encode(errors="replace") if isinstance(data, str) else data, digest_size=16).hexdigest()


def candidate_key(thing: Thing) -> str:
    return digest(f"{thing.name}#{thing.anchor}" if thing.anchor else thing.name)


def find_candidate(url: str) -> Candidate | None:
    """The candidate that this link, however it is spelled, leads to or was cited as."""
    thing = thing_at(url)
    cited = Candidate.objects.filter(sightings__link_key=digest(thing.name), sightings__anchor=thing.anchor)
    # A link that its source wrapped in a redirect is stored under where it leads, so only its text can find it.
    wrapped = Candidate.objects.filter(sightings__url=url)
    return Candidate.objects.filter(key=candidate_key(thing)).first() or cited.first() or wrapped.first()
