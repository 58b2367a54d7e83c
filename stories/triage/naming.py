"""Which of the stack's tools an item names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import urlsplit

from radar_site.core.text import squashed
from sources.models import Candidate
from stories.models import Tool
from stories.triage import signs, words
from stories.triage.gists import Gist, headline
from stories.triage.profile import Interest

KEY_LENGTH = 4
# Anyone can publish on these, so a link to one says nothing of who is speaking.
OPEN_HOSTS = {"github", "gitlab", "huggingface", "notion", "vercel", "netlify", "discord", "wordpress", "ghost"}


@lru_cache(maxsize=4096)
def _glued(name: str) -> re.Pattern[str]:
    """A name that runs on into a version or a longer name, as in "Python3" and "PostgreSQL"."""
    return re.compile(rf"{words.BEFORE}(?i:{re.escape(name)})(?:\d|[A-Z](?<![A-Z]{{4}}))")


def mentions(interest: Interest, text: str) -> bool:
    name = interest.short_name
    spellings = {name, name.replace(" ", "")}  # "Tailwind CSS" is also "tailwindcss".
    return any(words.pattern(each).search(text) for each in spellings) or bool(
        len(name) >= KEY_LENGTH and _glued(name).search(text)
    )


def own_name(candidate: Candidate) -> str:
    """The name of the repository or package that the item is."""
    packages = [package.get("name", "") for package in candidate.facts.get("packages", [])]
    return str(packages[0] if packages else urlsplit(candidate.url).path.rstrip("/").rpartition("/")[2])


def is_from_repository(interest: Interest, candidate: Candidate) -> bool:
    repo = interest.tool.repo.lower() if interest.tool else ""
    return bool(repo) and str(candidate.facts.get("repo", "")).lower() == repo


def is_itself(interest: Interest, candidate: Candidate) -> bool:
    """The item is the home of a tool that the user already has."""
    if candidate.kind not in Candidate.TOOL_HOMES:
        return False
    return is_from_repository(interest, candidate) or squashed(own_name(candidate)) == squashed(interest.short_name)


def is_from_maker(interest: Interest, candidate: Candidate) -> bool:
    if candidate.kind == Candidate.Kind.RELEASE:
        return is_from_repository(interest, candidate)
    site = (urlsplit(candidate.url).hostname or "").split(".")[-2:][0]
    return site not in OPEN_HOSTS and [site] == words.content(interest.name)[:1]


def _names(interest: Interest, gist: Gist) -> bool:
    name, candidate = interest.short_name, gist.candidate
    if interest.is_library and name.isalpha() and name.islower():
        # A lockfile is full of ordinary words, such as "requests" and "click". In prose they are mostly just that.
        marked = rf"(?i)`{name}`|\b{name} v?\d+\.\d|\b{name}-\w|\b(?:install|for|with) {name}\W*$|^{name}\s*[:–—]"
        return bool(re.search(marked, candidate.title))
    if name.istitle() and not signs.is_usable(candidate) and name[1:] in gist.text:
        # Where prose has only "cursor" or "linear", it doesn't mean the product.
        return name in gist.text and mentions(interest, gist.text)
    if interest.tool and interest.tool.category == Tool.Category.MCP_SERVERS and len(interest.stems) > 1:
        return interest.stems <= gist.terms
    return mentions(interest, gist.text) or (name.isupper() and name.isalpha() and name.lower() in gist.terms)


def named(gists: Sequence[Gist], interests: Sequence[Interest]) -> list[list[int]]:
    """For each gist, the positions in `interests` of the tools that it names or comes from."""
    # A lockfile can list thousands, so each is tried only on texts that hold the start of its name.
    by_start, by_repo = defaultdict(list), defaultdict(list)
    for position, interest in enumerate(interests):
        if interest.tool and not interest.is_need:
            first = words.WORD.search(interest.short_name.lower())
            by_start[first[0][:KEY_LENGTH] if first else ""].append(position)
            by_repo[interest.tool.repo.lower() or None].append(position)
    found = []
    for gist in gists:
        starts = {word[:KEY_LENGTH] for word in (*words.WORD.findall(gist.text.lower()), *gist.terms, "")}
        tried = (position for start in starts for position in by_start.get(start, ()))
        own = by_repo.get(str(gist.candidate.facts.get("repo", "")).lower(), ())
        found.append(sorted({*own, *(position for position in tried if _names(interests[position], gist))}))
    return found


def is_next_version(interest: Interest, candidate: Candidate) -> bool:
    """The headline launches a version of the tool, as "Introducing Kiln Pro 3" and "Kiln 3 released" do."""
    version = rf"(?i:{re.escape(interest.short_name)})\w{{0,2}}[\s\-\u2011]?(?:[A-Z]\w+ )?v?\d{{1,3}}\b"
    launch = rf"(?i:introducing|announcing) {version}|{version}.{{0,20}}\b(?i:released|is out|is here|now available)"
    is_bare = is_from_maker(interest, candidate) and re.match(version, candidate.title)
    return bool(is_bare or re.match(launch, candidate.title))


def is_in_headline(interest: Interest, candidate: Candidate) -> bool:
    return mentions(interest, headline(candidate)) or is_from_repository(interest, candidate)
