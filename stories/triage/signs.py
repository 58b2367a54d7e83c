"""What sort of thing an item is, whoever reads it: something to use, an announcement, or talk."""

import re

from sources.models import Candidate
from stories.triage.gists import LEAD_IN, opening

Kind = Candidate.Kind

INSTALLABLE = (Kind.REPOSITORY, Kind.PACKAGE, Kind.MCP_SERVER, Kind.MODEL, Kind.RELEASE)
ANNOUNCES = re.compile(
    r"(?i)\b(?:introduc(?:ing|es)|announc\w+|launch(?:es|ed|ing)?|releas(?:e[sd]?|ing)|unveils|ships|adds|new|is out"
    r"|now (?:available|supports?|in|on|has|runs)|generally available|open.sourc\w+|open.weights?)\b|\d\.\d"
)
CONVERSES = re.compile(
    r"(?i)^(?:ask|tell) hn\b|\?|^(?:why|how|what|when|quoting|psa)\b|\b(?:i|my|me|we|our|isn.t|says|anyone|you.re)\b"
)
PRODUCT = re.compile(r"^([\w.+-]{3,})\s*(?::|\s[–—-])\s")  # As in "Kiln: a build tool".
INTRODUCES = re.compile(r"(?i)(?:introducing|announcing|meet)\b")
MCP_SERVER = re.compile(r"(?i)\bmcp[ -]server\b|\w-mcp\b|\bmcp-\w")
CONNECTS = re.compile(r"(?i)\b(?:connectors?|integrations?|plug-?ins?|extensions?|bridges?|webhooks?)\b")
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
    return not LEAD_IN.match(candidate.title) and bool(CONVERSES.search(candidate.title))


def is_announcement(candidate: Candidate) -> bool:
    return not is_talk(candidate) and bool(ANNOUNCES.search(f"{candidate.title} {opening(candidate)}"))


def introduces_product(candidate: Candidate) -> bool:
    return not is_talk(candidate) and bool(PRODUCT.match(candidate.title) or INTRODUCES.match(candidate.title))


def is_mcp_server(candidate: Candidate) -> bool:
    return candidate.kind == Kind.MCP_SERVER or bool(MCP_SERVER.search(f"{candidate.title} {opening(candidate)}"))


def connects(candidate: Candidate) -> bool:
    """It joins the user's tools to another account, device or service."""
    return is_mcp_server(candidate) or bool(CONNECTS.search(f"{candidate.title} {opening(candidate)}"))
