"""Reading a failed command's output: is the sandbox short of something, or is the tool broken?

A package chooses that output, and no time limit holds out here, so no pattern may scan on past the end of a line.
"""

import re

from radar_site.core.text import one_line
from sandbox.box import Job
from sandbox.errors import Broken, NotTested

LONGEST_LINE = 600  # Anything longer is minified code that Node printed above an error.
LONGEST_CAUSE = 240

OTHER_RUNTIME = "It needs another version of Python or Node.js than the sandbox has"
NEEDS_EXTRA = r"pip install \W?[\w.-]+\[[\w,-]+\]"
# What Radar withholds or lacks, and how programs complain of it.
LIMITS = {
    "It needs the network to install or start, and a trial has none": (
        r"ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|getaddrinfo|fetch failed|[Nn]etwork is unreachable"
        r"|in name resolution|Name or service not known|Could not resolve host|Connection refused|dns error"
        r"|ConnectError|dial tcp|[Nn]etwork was disabled|unknown git error|/bin/false"
    ),
    OTHER_RUNTIME: (
        r"current Python version|requires Python|[Rr]equires Node|Node(\.js)? v?(ersion )?.{0,30}required"
        r"|ERR_UNKNOWN_BUILTIN_MODULE"
    ),
    "It is not built for the sandbox's system": (
        r"no wheels with a matching|[Uu]nsupported platform|only (runs|works|supported) on"
        r"|No module named '(winreg|msvcrt|win32\w*|AppKit|Foundation)'"
    ),
    "It needs a program or a system library that the sandbox lacks": (
        r"^(npm|node|uv|tar): No such file|env: .{1,40}: No such file|command not found|sh: \d+: \S+ not found"
        r"|spawn(Sync)? \S+ ENOENT|cannot open shared object file|\.h: No such file|can't find Rust compiler"
        r"|command '\S+' failed: No such file|Error: not found: \w|Bad git executable|No module named '_?tkinter'"
        r"|No such file or directory: '[\w-]+'|not found (in|on) (your |the )?\$?PATH|GLIBC(XX)?_[\d.]+' not found"
        r"|not found in the pkg-config|pkg-config .{1,100} returned non-zero|executable not found|cannot find -l\w"
        r"|ERROR: (Dependency|Program) \S+ not found|Could NOT find \w|library (was )?not found|no library called"
        r"|([Ff]ailed|[Uu]nable) to (find|load) (lib\w|.{1,40} library)"
    ),
    "It needs a browser, a display or a terminal, and the sandbox has none": (
        r"\b(window|document|self|navigator|HTMLElement) is not defined|\$DISPLAY|'DISPLAY'|Raw mode is not supported"
        r"|not a (tty|terminal)|/dev/tty"
    ),
    "It needs more memory or disk than a trial may use": (
        r"MemoryError|out of memory|Cannot allocate memory|No space left on device|ENOSPC|File too large"
    ),
    "It writes outside its own folder, which a trial may not do": r"EROFS|Read-only file system",
    "It needs an optional part, which a trial does not install": NEEDS_EXTRA,
}

# What code raises when it is broken, whatever else it may have printed about keys.
CRASH = re.compile(
    r"^(ImportError|ModuleNotFoundError|SyntaxError|AttributeError|NameError|ReferenceError)\b"
    r"|ERR_MODULE_NOT_FOUND|Cannot find module|ERR_REQUIRE_ESM",
    re.MULTILINE,
)
TRACEBACK = re.compile(r"^Traceback \(most recent|^[ \t]+at .*:\d+:\d+\)?$|^panic: |panicked at", re.MULTILINE)
USAGE = re.compile(
    r"^[^\w\n]*(usage\b|(options|commands|flags):[ \t]*$)|command[- ]line argument|(missing|required) (\w+ )?argument"
    r"|arguments are required|required option|missing option|(unknown|unrecogni[sz]ed) (option|flag|argument|command)",
    re.IGNORECASE | re.MULTILINE,
)
ERROR = re.compile(r"(Error|Exception)\b( \[\w+\])?: \S|Because |notarget No|404 +.*not in|^panic: ")

LACKING = re.compile(
    r"missing|require([ds]| an? | the )|\bmust\b|\bneeds?\b|please (set|provide|specify|configure)"
    r"|KeyError|is undefined|(not|n't) (be )?(set|found|provided|configured|defined|specified|empty)"
    r"|\bno\b.{0,60}\b(found|provided|set|given)",
    re.IGNORECASE,
)
SETTING = re.compile(r"\b(path|directory|folder|config\w*|settings?|argument|option|flag|url|host)\b|--\w", re.I)
UNSET_IN_SCHEMA = re.compile(r'"message": "(Required|.*received undefined)"|Field required \[type=missing')
# What uv, npm and Node say around a failure, whatever its cause.
BOILERPLATE = re.compile(
    r"Building wheel|error: Failed to build|\s*cause: (The build backend|Call to)|hint: |Node\.js v"
    r"|npm error (code \d|path |command |A complete log)|npm warn "
)


def _lines(output: str) -> list[str]:
    return [line for line in output.splitlines() if line.strip() and len(line) <= 2 * LONGEST_LINE]


def _quoted(line: str) -> str:
    line = re.sub(r"^[^\w`'\"(\[]*(cause: )?|npm error | \(~?/[^)]*\)$", "", one_line(line))
    return f"{line[:LONGEST_CAUSE].rstrip('.:,')}."


def radars_limit(output: str) -> str:
    """Which of Radar's limits the output complains of, with the complaint."""
    for reason, signs in LIMITS.items():
        if lines := [line for line in _lines(output) if re.search(signs, line)]:
            return f"{reason}: {_quoted(next(filter(ERROR.search, lines), lines[0]))}"
    return ""


def crashed(output: str) -> bool:
    return bool(CRASH.search(output) or TRACEBACK.search(output))


def shows_usage(output: str) -> bool:
    return bool(USAGE.search(output)) and not CRASH.search(output)


def cause(job: Job) -> str:
    """What best says what went wrong, as the end of a sentence."""
    lines = [line for line in _lines(job.output) if not BOILERPLATE.match(line)]
    errors = [line for line in lines if ERROR.search(line) and not line.strip().startswith(("throw ", "raise "))]
    # Python ends with the error, after those that led to it. Others begin with it.
    likely = errors[::-1] if "Traceback (most" in job.output else errors
    likely += [line for line in lines if re.search(r"(?i)\b(error|fatal|cause):", line)]
    if not lines:
        return f"it ended with status {job.code} and printed nothing."
    return _quoted(likely[0] if likely else " ".join(lines))


def missing_setting(job: Job) -> str:
    """Its complaint, if it stopped on purpose to ask for a folder, an address or the like."""
    if CRASH.search(job.output) or cause(job).startswith(("TypeError", "FileNotFoundError")):
        return ""
    lines = [cause(job)] if crashed(job.output) else _lines(job.output)  # A traceback also quotes code.
    complaints = [line for line in lines if LACKING.search(line) and SETTING.search(line)]
    complaints += filter(UNSET_IN_SCHEMA.search, _lines(job.output))
    return _quoted(complaints[0]) if complaints else ""


def require(job: Job, failure: str) -> None:
    if job.code == 0:
        return
    if reason := radars_limit(job.output):
        raise NotTested(reason)
    raise Broken(f"{failure}: {cause(job)}")
