import gc
import re
from pathlib import Path

import click

from radar_site.core import limits
from radar_site.core.errors import RadarError
from radar_site.core.text import one_line
from sources import adding, opml
from sources.drafts import public_address
from sources.models import Source


@click.command()
@click.option("--all", "everything", is_flag=True, help="Ignore schedules and back-off.")
@click.option("--tier", type=click.Choice(Source.Tier.values, case_sensitive=False), help="Only this tier.")
def scan(everything: bool, tier: str | None) -> None:
    """Poll the sources that are due, and do nothing more."""
    from sources import scanning  # Listing sources starts without the HTTP client.

    # A scan makes millions of short-lived objects and few cycles. Looking for those took a tenth of its time.
    gc.freeze()
    gc.set_threshold(50_000)
    report = scanning.scan(everything=everything, tier=tier, may_fork=True)
    for source, error in report.problems:
        click.echo(one_line(f"{source}: {error}"), err=True)
    click.echo(report)


@click.group()
def sources() -> None:
    """The feeds, searches and pages that Radar reads."""


def _import(path: Path) -> None:
    with click.open_file(str(path), "rb") as file:
        # One byte past the limit is enough to refuse a file.
        imported = opml.import_file(file.read(limits.OPML_BYTES + 1))
    for note in imported.notes:
        click.echo(note, err=True)
    click.echo(imported)


def _follow(url: str) -> None:
    from sources.discovery import discover

    found = discover(url)
    source = adding.stored(found.source)
    if found.note:
        click.echo(one_line(found.note), err=True)
    click.echo(one_line(f"Following {source} ({source.kind}): {public_address(source)}"))
    for item in found.items[:3]:
        click.echo(f"  {one_line(item.title)}")


@sources.command()
@click.argument("targets", metavar="URL|FILE.opml...", nargs=-1, required=True)
def add(targets: tuple[str, ...]) -> None:
    """Follow a feed, a site, a repository or a channel, or import an OPML file ("-" for standard input)."""
    for target in targets:
        is_url = "://" in target
        if not is_url and (target == "-" or Path(target).exists()):
            _import(Path(target))
        elif not is_url and re.search(r"^[./~]|\.opml$|^[^/]*\.xml$", target, re.IGNORECASE):
            raise RadarError(f"There is no file called {one_line(target)}.")
        else:
            _follow(target)


def _health(source: Source) -> str:
    if not source.enabled:
        return "off"
    if source.last_error:
        return "failing" if source.failures else "skipped"
    return "ok" if source.last_success_at else "new"


@sources.command("list")
def list_() -> None:
    """One line for each: id, tier, kind, health, name, address and last error, separated by tabs."""
    for source in Source.objects.defer("cursor").order_by("pk"):
        state = (str(source.pk), source.tier, source.kind, _health(source))
        cells = (*state, source.name, public_address(source), source.last_error)
        click.echo("\t".join(map(one_line, cells)).rstrip())


@sources.command()
def export() -> None:
    """Print the sources as OPML."""
    click.echo(opml.export(Source.objects.defer("cursor")), nl=False)
