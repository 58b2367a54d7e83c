"""Reading a failed command's output: is a key missing, is the sandbox short of something, or is the tool broken?"""

import re
from collections.abc import Iterable

from radar_site.core.text import one_line
from sandbox.box import Job
from sandbox.errors import Broken, NotTested

LONGEST_LINE = 600  # Anything longer is minified code that Node printed above an error.
LONGEST_CAUSE = 240
MOST_VARIABLES = 6

OTHER_RUNTIME = "It needs another version of Python or Node.js than the sandbox has."
# What Radar withholds or lacks, and how programs complain of it.
LIMITS = {
    "It needs the network to install or start, and a trial has none.": (
        r"ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|getaddrinfo|fetch failed|[Nn]etwork is unreachable"
        r"|in name resolution|Name or service not known|Could not resolve host|Connection refused|dns error"
        r"|ConnectError|dial tcp|[Nn]etwork was disabled|unknown git error|/bin/false"
    ),
    OTHER_RUNTIME: r"current Python version|requires Python|[Rr]equires Node|Node(\.js)? v?(ersion )?.{0,30}required",
    "It is not built for the sandbox's system.": (
        r"EBADPLATFORM|no wheels with a matching|[Uu]nsupported platform|only (runs|works|supported) on"
        r"|No module named '(winreg|msvcrt|win32\w*|AppKit|Foundation)'"
    ),
    "It needs a program or a system library that the sandbox lacks.": (
        r"(?m)^(npm|node|uv|tar): No such file|env: .{1,40}: No such file|command not found|sh: \d+: \S+ not found"
        r"|spawn(Sync)? \S+ ENOENT|cannot open shared object file|\.h: No such file|can't find Rust compiler"
        r"|command '\S+' failed: No such file|not found: make|Bad git executable|No module named '_?tkinter'"
        r"|No such file or directory: '[\w-]+'|not found (in|on) (your |the )?\$?PATH|GLIBC(XX)?_[\d.]+' not found"
    ),
    "It needs a browser, a display or a terminal, and the sandbox has none.": (
        r"\b(window|document|self|navigator|HTMLElement) is not defined|\$DISPLAY|'DISPLAY'|Raw mode is not supported"
        r"|not a (tty|terminal)|/dev/tty"
    ),
    "It needs more memory or disk than a trial may use.": (
        r"MemoryError|out of memory|Cannot allocate memory|No space left on device|ENOSPC|File too large"
    ),
    "It writes outside its own folder, which a trial may not do.": r"EROFS|Read-only file system",
}

# What code raises when it is broken, whatever else it may have printed about keys.
CRASH = re.compile(
    r"^(ImportError|ModuleNotFoundError|SyntaxError|AttributeError|NameError|ReferenceError)\b"
    r"|ERR_MODULE_NOT_FOUND|Cannot find module|ERR_REQUIRE_ESM",
    re.MULTILINE,
)
TRACEBACK = re.compile(r"^Traceback \(most recent|^\s+at .*:\d+:\d+\)?$|^panic: |panicked at", re.MULTILINE)
USAGE = re.compile(
    r"^\W*usage\b|^\s*(options|commands|flags):\s*$|command[- ]line argument|(missing|required) (\w+ )?argument"
    r"|arguments are required|required option|missing option",
    re.IGNORECASE | re.MULTILINE,
)
ERROR = re.compile(r"\w*(Error|Exception)\b( \[\w+\])?: \S|Because |notarget No|404 +.*not in|^panic: ")

VARIABLE = re.compile(r"(?<![\w/.-])[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
SECRET = re.compile(r"(?:^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PAT|CREDENTIALS?|DSN|CONNECTION_STRING)$")
NOT_A_SETTING = re.compile(r"(YOUR|MY|ERR|NODE|INVALID|MISSING)_|.*_(HERE|ERROR|FOUND)$")
CREDENTIAL = re.compile(
    r"api[ _-]?key|(access|secret|private|licen[sc]e)[ _-]?key|(?<!unexpected )token\b|secret\b|password|credential"
    r"|connection string|database url|environment variable|env(ironment)? var|authenticat",
    re.IGNORECASE,
)
LACKING = re.compile(
    r"missing|require[ds]|\bmust\b|\bneeds?\b|please (set|provide|specify|configure)|KeyError|is undefined"
    r"|(not|n't) (be )?(set|found|provided|configured|defined|specified|empty)"
    r"|\bno\b.{0,60}\b(found|provided|set|given)",
    re.IGNORECASE,
)


def radars_limit(output: str) -> str:
    lines = "\n".join(line for line in output.splitlines() if len(line) <= 2 * LONGEST_LINE)
    return next((reason for reason, signs in LIMITS.items() if re.search(signs, lines)), "")


def crashed(output: str) -> bool:
    return bool(CRASH.search(output) or TRACEBACK.search(output))


def shows_usage(output: str) -> bool:
    return bool(USAGE.search(output)) and not CRASH.search(output)


def _variables(text: str) -> list[str]:
    names = (name for name in VARIABLE.findall(text) if len(name) <= 80 and not NOT_A_SETTING.match(name))
    return list(dict.fromkeys(names))


def secrets_named(texts: Iterable[str]) -> list[str]:
    return [name for name in _variables("\n".join(texts)) if SECRET.search(name)][:MOST_VARIABLES]


def missing_credentials(output: str) -> list[str] | None:
    """The variables that a program stopped for. Empty if it asks for a key by no name, and None if for none."""
    if CRASH.search(output):
        return None
    # An indented line is quoted code or a list of options, unless it goes on from a complaint.
    paragraphs = re.findall(r"^\S.*(?:\n[ \t]+(?!at |File )\S.*){0,6}", output, re.MULTILINE)
    complaints = []
    for paragraph in paragraphs:
        first, _, rest = paragraph.partition("\n")
        if len(first) > LONGEST_LINE or rest.strip().startswith("^"):
            continue
        if rest.strip().startswith("Field required"):  # pydantic's settings
            complaints += [first.upper()] if "_" in first or CREDENTIAL.search(first) else []
        elif LACKING.search(first) and (CREDENTIAL.search(paragraph) or _variables(paragraph)):
            complaints.append(paragraph)
    if not complaints:
        return None
    # Usage text that follows the complaint lists optional keys too, after the one that matters.
    return _variables("\n".join(complaints))[:MOST_VARIABLES] or secrets_named([output])[:1]


def cause(job: Job) -> str:
    """The line that best says what went wrong, as the end of a sentence."""
    lines = [line for line in job.output.splitlines() if line.strip() and len(line) <= 2 * LONGEST_LINE]
    errors = [line for line in lines if ERROR.search(line) and not line.strip().startswith(("throw ", "raise "))]
    # Python ends with the error, after those that led to it. Others begin with it.
    likely = errors[::-1] if "Traceback (most" in job.output else errors
    line = next(iter(likely or [line for line in lines if "error" in line.lower()] or lines[::-1]), "")
    line = re.sub(r"^\W*(npm error )?| \(~?/[^)]*\)$", "", one_line(line))
    return f"{line[:LONGEST_CAUSE].rstrip('.') or f'it ended with status {job.code} and printed nothing'}."


def require(job: Job, failure: str) -> None:
    if job.code == 0:
        return
    if reason := radars_limit(job.output):
        raise NotTested(reason)
    raise Broken(f"{failure}: {cause(job)}")
