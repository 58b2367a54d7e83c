"""What sort of thing an item is, whoever reads it: something to use, an announcement, or talk."""

import re

from sources.models import Candidate
from stories.triage.gists import LEAD_IN, LONGEST_TITLE, opening

Kind = Candidate.Kind

INSTALLABLE = (Kind.REPOSITORY, Kind.PACKAGE, Kind.MCP_SERVER, Kind.MODEL, Kind.RELEASE)
LAUNCHES = re.compile(
    r"(?i)\b(?:introduc(?:ing|es)|announc(?:ing|es)|launch(?:es|ed|ing)|releas(?:e[sd]|ing)|unveils|ships|adds|is out"
    r"|now (?:available|supports?|in|on|has|runs)|generally available|open.sources|new in)\b"
)
OPENS_WITH_LAUNCH = re.compile(
    r"(?i)[^.]{0,60}\b(?:introducing|announcing|launching|releasing"
    r"|(?:is|are) available|(?:can|is|are) now|now supports)"
)
HINTS_AT_NEWS = re.compile(r"(?i)\b(?:new|launch|release|support|open.source|open.weights?|v\d+)\b|\d\.\d")
ROUNDUP = re.compile(r"(?:[^,\s]+ ){2,}[^,\s]+, (?:[^,\s]+ ){2,}[^,\s]+, \S+ \S+ \S")  # Three headlines in one.
CONVERSES = re.compile(
    r"(?i)^(?:ask|tell) hn\b|\?|^(?:why|how|what|when|quoting|psa|using|building|best practices|lessons|notes on)\b"
    r"|\b(?:i|my|me|we|our|isn.t|says|anyone|you.re)\b"
)
BUSINESS = re.compile(
    r"(?i)\b(?:recap|webinar|case study|joins|hires|appoints|raises|acquires|partners(?:hip)?|certifications?)\b"
)
# How makers show their work on forums.
SHOWS = re.compile(r"(?i)^(?:i|we)(?:.ve| have| just)? (?:built|made|created|released|open.sourced) an? [^?]*$")
PRODUCT = re.compile(r"^([\w.+-]{3,})\s*(?::|\s[–—-])\s")  # As in "Kiln: a build tool".
# As in "Kiln, a fast build tool" and "Kiln is a library for builds". "Kiln is a terrible tool" says no use.
DEFINES = re.compile(
    r"(?i)^[\w.+-]{3,}(?: v?[\d.]+)?(?:,| is(?=.* (?:for|that|which|to) )) an? (?:\S+ ){0,4}?"
    r"(?:tool(?:kit)?|server|library|framework|cli|app|plug-?in|extension|client|engine|database|editor)\b"
)
MCP_SERVER = re.compile(r"(?i)\bmcp[ -]server\b|\w-mcp\b|\bmcp-\w")
CONNECTS = re.compile(r"(?i)\b(?:connectors?|integrations?|plug-?ins?|extensions?|bridges?|webhooks?)\b")
INSTALL_LINE = re.compile(
    r"(?i)\b(?:pipx? install|uvx |uv (?:tool install|add)|npx |npm (?:i|install) |brew install|cargo install|go install"
    r"|docker run|ollama (?:run|pull)|mcp add|(?:one|single)[ -](?:command|line install|click install))"
)
# Embedded, these stand for what is about tools and yet gives nobody a tool.
CHATTER = (
    "Company raises funding at a billion-dollar valuation",
    "Government, lawsuit, politics and regulation news",
    "Opinion: my thoughts on why the industry is wrong",
    "The service is down and users are complaining",
    "A beginner's tutorial, course and list of tips",
    "Executive says jobs will change",
)


def is_usable(candidate: Candidate) -> bool:
    """It links to the thing itself, or its maker is showing it."""
    return candidate.kind in INSTALLABLE or bool(LEAD_IN.match(candidate.title) or candidate.facts.get("packages"))


def is_talk(candidate: Candidate) -> bool:
    title = candidate.title[:LONGEST_TITLE]
    if is_usable(candidate) or SHOWS.match(title):
        return False
    return bool(CONVERSES.search(title) or BUSINESS.search(title) or ROUNDUP.match(title))


def is_launch(candidate: Candidate) -> bool:
    """It says outright that something has come out."""
    says_so = LAUNCHES.search(candidate.title) or OPENS_WITH_LAUNCH.match(opening(candidate))
    introduces = any(form.match(candidate.title) for form in (PRODUCT, DEFINES, SHOWS))
    return not is_talk(candidate) and bool(says_so or introduces)


def is_announcement(candidate: Candidate) -> bool:
    return is_launch(candidate) or (not is_talk(candidate) and bool(HINTS_AT_NEWS.search(candidate.title)))


def is_mcp_server(candidate: Candidate) -> bool:
    return candidate.kind == Kind.MCP_SERVER or bool(MCP_SERVER.search(f"{candidate.title} {opening(candidate)}"))


def connects(candidate: Candidate) -> bool:
    """It joins the user's tools to another account, device or service."""
    return is_mcp_server(candidate) or bool(CONNECTS.search(f"{candidate.title} {opening(candidate)}"))
