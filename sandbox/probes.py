"""Find out whether an installed package starts: as an MCP server, a command-line tool or a library."""

import re
from dataclasses import dataclass, field

from django.utils.text import get_text_list

from sandbox import credentials, diagnosis, handshake, recognition
from sandbox.box import HOME, Box, Job
from sandbox.installed import Command, Installed
from sandbox.models import SandboxRun

Kind, Verdict = SandboxRun.Kind, SandboxRun.Verdict

PATIENCE = 45  # Seconds. A first start compiles every module, perhaps on a small machine.
SHORT_PATIENCE = 10  # For a guess, or a question whose answer decides nothing.
MOST_TRIES = 3
# Arguments come from this table only. A server's usage text decides which of them are worth a try.
WAYS_TO_SERVE = {
    r"--stdio\b": ["--stdio"],
    r"--transport\b": ["--transport", "stdio"],
    **{rf"(?m)^[^\w\n]+{word}\b|[{{,|]{word}[}},|]": [word] for word in ("stdio", "mcp", "serve", "start", "run")},
    r"(?im)^usage.{0,300}[<\[ ][\w-]{0,30}(dir|directory|folder|path)\b": [HOME],
}
# Node cannot import styles, data, JSX, Flow, or a path that leaves out its file's ending.
FOR_A_BUNDLER = re.compile(
    r"ERR_(UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT|IMPORT_A)|Cannot find module '[^' ]*/[\w-]+' imported from"
    r"|Unexpected token '(<|typeof)'|Cannot use import statement outside a module"
)


@dataclass
class Outcome:
    kind: str
    verdict: str
    reason: str = ""
    command: Command | None = None
    arguments: list[str] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)
    credentials: list[str] = field(default_factory=list)


def _asked_for(names: list[str], job: Job) -> str:
    if not names:
        return f"It asks for a credential: {diagnosis.cause(job)}"
    is_choice = len(names) > 1 and re.search(rf"{re.escape(names[0])}\W+or\b", job.output)
    return f"It will not start without {get_text_list([*names], 'or' if is_choice else 'and')}."


def _excuse(job: Job, installed: Installed) -> str:
    """Why a failure to start is not the package's fault."""
    if reason := diagnosis.radars_limit(job.output):
        return reason
    if job.code is None and not job.remark and not diagnosis.crashed(job.output):
        return f"It was stopped after {PATIENCE} seconds without an answer."
    if installed.runtime_too_old:
        return f"{diagnosis.OTHER_RUNTIME}."
    for name in installed.optional:
        if re.search(rf"Cannot find (package|module) '{re.escape(name)}['/]", job.output):
            return f"It works only beside {name}, which a trial does not install."
    if complaint := diagnosis.missing_setting(job):
        return f"It needs a setting that Radar cannot guess: {complaint}"
    return ""


def _failure(kind: str, job: Job, installed: Installed, command: Command | None = None) -> Outcome:
    if (names := credentials.missing(job.output)) is not None:
        names = names or credentials.in_readme(installed.readme)[:1]
        return Outcome(kind, Verdict.NEEDS_CREDENTIAL, _asked_for(names, job), command, credentials=names)
    if reason := _excuse(job, installed):
        return Outcome(kind, Verdict.NOT_TESTED, reason, command)
    what = "importing it fails" if kind == Kind.LIBRARY else "fails to start"
    return Outcome(kind, Verdict.FAILED, f"It installs, but {what}: {diagnosis.cause(job)}", command)


def _library(box: Box, installed: Installed) -> Outcome:
    if not installed.modules:
        return Outcome(Kind.LIBRARY, Verdict.NOT_TESTED, "It installs, but has no command or module to run.")
    for module in installed.modules[:MOST_TRIES]:
        if (job := box.run([*installed.importer, module], installed.env, PATIENCE)).code == 0:
            return Outcome(Kind.LIBRARY, Verdict.WORKED)
        # A Node package may be meant for import by its parts only. Any other fault is the verdict.
        if not re.search(r"Cannot find module '\S+' imported from \S+\[eval", job.output):
            break
    if FOR_A_BUNDLER.search(job.output):
        return Outcome(Kind.LIBRARY, Verdict.NOT_TESTED, "It installs, but is made for a bundler, not for Node.js.")
    return _failure(Kind.LIBRARY, job, installed)


def _command_line(box: Box, installed: Installed) -> Outcome:
    command = recognition.likeliest(installed, server=False)[0]
    job = box.run([*command.argv, "--help"], installed.env, PATIENCE)
    # Some commands print their help and still end with an error status, and some know only --version.
    helped = job.code == 0 or (diagnosis.shows_usage(job.output) and not diagnosis.crashed(job.output))
    if helped or job.code is not None:
        version = box.run([*command.argv, "--version"], installed.env, SHORT_PATIENCE)
        if helped or (version.code == 0 and not diagnosis.crashed(job.output)):
            return Outcome(Kind.CLI, Verdict.WORKED, command=command)
    if installed.modules and re.search(diagnosis.NEEDS_EXTRA, job.output):  # Its command is an optional part.
        return _library(box, installed)
    return _failure(Kind.CLI, job, installed, command)


def _serve(box: Box, installed: Installed, command: Command, arguments: list[str], seconds: float) -> Outcome | Job:
    tools, job = handshake.list_tools(box, [*command.argv, *arguments], installed.env, seconds)
    if tools is None:
        return job
    hints = credentials.secrets_named([job.output])
    return Outcome(Kind.MCP, Verdict.WORKED, "", command, arguments, tools, hints)


def _help(box: Box, installed: Installed, command: Command) -> str:
    return box.run([*command.argv, "--help"], installed.env, SHORT_PATIENCE).output


def _is_telling(job: Job) -> bool:
    """Whether it says what is wrong with the server, and not merely that it was called the wrong way."""
    if credentials.missing(job.output) is not None:
        return True
    return bool(job.remark) or (job.code not in (0, None) and not diagnosis.shows_usage(job.output))


def _claimed_server(box: Box, installed: Installed, commands: list[Command]) -> Outcome | None:
    """None if it turns out to be a command-line tool that speaks of servers."""
    command = commands[0]
    if isinstance(job := _serve(box, installed, command, [], PATIENCE), Outcome):
        return job
    if _is_telling(job):
        return _failure(Kind.MCP, job, installed, command)
    usage = job.output + "\n" + _help(box, installed, command)
    ways = [(command, arguments) for sign, arguments in WAYS_TO_SERVE.items() if re.search(sign, usage)]
    for other, arguments in [*ways[:MOST_TRIES], *((other, []) for other in commands[1:MOST_TRIES])]:
        if isinstance(tried := _serve(box, installed, other, arguments, SHORT_PATIENCE), Outcome):
            return tried
        if (outcome := _failure(Kind.MCP, tried, installed, other)).verdict == Verdict.NEEDS_CREDENTIAL:
            outcome.arguments = arguments
            return outcome
    if installed.commands and not recognition.is_named_as_server(installed):
        return None
    if job.code is None or diagnosis.missing_setting(job):
        return _failure(Kind.MCP, job, installed, command)
    return Outcome(Kind.MCP, Verdict.NOT_TESTED, "It installs, but needs arguments that Radar cannot guess.", command)


def _suspected_server(box: Box, installed: Installed, commands: list[Command]) -> Outcome | None:
    """None unless it behaves as a server: it answers as one, or it waits or wants a key and ignores `--help`."""
    if isinstance(job := _serve(box, installed, commands[0], [], SHORT_PATIENCE), Outcome):
        return job
    if not job.remark:
        if job.code is not None and credentials.missing(job.output) is None:
            return None
        if diagnosis.shows_usage(_help(box, installed, commands[0])):
            return None
    return _claimed_server(box, installed, commands)


def probe(box: Box, installed: Installed) -> Outcome:
    commands, outcome = recognition.likeliest(installed, server=True), None
    if recognition.claims_to_be_server(installed):
        if commands := commands or list(filter(None, [installed.as_module])):
            outcome = _claimed_server(box, installed, commands)
    elif commands and recognition.may_be_server(installed):
        outcome = _suspected_server(box, installed, commands)
    return outcome or (_library if recognition.is_library(installed) else _command_line)(box, installed)
