import json

import click
from django.template.defaultfilters import filesizeformat

from radar_site.core.models import Preferences
from sandbox import trial
from sandbox.models import SandboxRun

Verdict = SandboxRun.Verdict

FIELDS = (
    *("verdict", "reason", "kind", "ecosystem", "name", "version", "repo", "install_cmd", "config", "config_file"),
    *("tools", "credentials", "seconds", "size_bytes", "licence", "gating", "unchecked", "backend", "output"),
)
COLOURS: dict[str, str] = {Verdict.WORKED: "green", Verdict.FAILED: "red", Verdict.BLOCKED: "red"}


def _describe(run: SandboxRun) -> None:
    verdict = click.style(run.get_verdict_display(), fg=COLOURS.get(run.verdict, "yellow"), bold=True)
    click.echo(" ".join(filter(None, [f"{verdict}:", f"{run}." if run.name else "", run.reason])))
    tried = run.created_at.astimezone(Preferences.load().zone)
    facts = {
        "Kind": run.get_kind_display(),
        "Install": run.install_cmd,
        "Tools": f"{len(run.tools)}: {', '.join(run.tools)}" if run.tools else "",
        "Needs" if run.verdict == Verdict.NEEDS_CREDENTIAL else "May need": ", ".join(run.credentials),
        "Access": run.get_gating_display(),
        "Size": filesizeformat(run.size_bytes) if run.size_bytes else "",
        "Licence": run.licence,
        "Tried": f"{tried:%Y-%m-%d}, in {run.seconds} s, with {run.backend}" if run.backend else "",
        "Caution": "OSV could not be reached, so it was not checked for malware." if run.unchecked else "",
    }
    for label, value in facts.items():
        if value:
            click.echo(f"  {label:<9}{value}")
    if run.config:
        click.echo(f"\nPaste this into {run.config_file}:\n{run.config}")
    if run.output and run.verdict in (Verdict.FAILED, Verdict.NOT_TESTED):
        click.echo(f"\n{run.output}")


@click.command("try")
@click.argument("target")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def try_(target: str, as_json: bool) -> None:
    """Install a package in a sandbox, and see whether it starts.

    TARGET is pypi:NAME[@VERSION], npm:NAME[@VERSION], hf:OWNER/NAME, or a link to a repository, a registry page or an
    article. A version is tried once; after that its verdict is shown again.
    """
    run = trial.try_target(target)
    if as_json:
        click.echo(json.dumps({name: getattr(run, name) for name in FIELDS}))
    else:
        _describe(run)
