"""`radar publish`, `radar subscribers` and `radar site`."""

import sys
from pathlib import Path
from typing import BinaryIO

import click
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from digests import addresses, composing, dialects, editions, mail, markdown, publishing
from digests.models import Digest, Publication
from digests.outputs import static_site
from digests.subscribers import exporting, importing, membership
from radar_site.console.cli import ACTOR
from radar_site.core import limits
from radar_site.core.errors import RadarError

MOST_PROBLEMS_SHOWN = 50


@click.command()
@click.option("--yes", is_flag=True, help="Publish without showing the preview and asking.")
@click.option("--no-mail", is_flag=True, help="Publish without mailing subscribers.")
@click.option("--test", metavar="ADDRESS", help="Mail a test copy to this address, and publish nothing.")
def publish(yes: bool, no_mail: bool, test: str | None) -> None:
    """Publish the approved stories as a digest."""
    draft = composing.current_draft()
    composing.refresh(draft)
    if test is not None:
        click.echo(f"Sent a test copy to {mail.send_test(draft, test)}.")
        return
    edition = editions.public(draft)
    if edition.items and not yes:
        preview = f"# {dialects.escape(edition.headline)}\n\n{markdown.body(edition, addresses.for_readers)}"
        click.echo(dialects.convert(preview, dialects.PLAIN), err=True)
        click.echo(f"\n{'Nobody will be mailed.' if no_mail else mail.audience()}", err=True)
        if not click.confirm("Publish this?", err=True):
            raise RadarError("Nothing was published.")
    digest = publishing.publish(draft, ACTOR, seen=edition.fingerprint, send_mail=not no_mail)
    click.echo(addresses.for_readers(digest.get_absolute_url()))
    if digest.mail_note:
        click.echo(f"Subscribers were not mailed. {digest.mail_note}", err=True)
    if digest.mail_status == Digest.Mail.SENDING or digest.dispatches.filter(kind="digest").exists():
        click.echo("Its mail and other outputs go out while `radar serve` or `radar worker` runs.", err=True)


@click.group()
def subscribers() -> None:
    """Import, export and erase subscribers."""


@subscribers.command("import")
@click.argument("file", type=click.File("rb"))
def import_(file: BinaryIO) -> None:
    """Add the subscribers in a CSV file. Nobody who left is put back."""
    summary = importing.import_csv(file.read(limits.SUBSCRIBER_FILE_BYTES + 1))
    for problem in summary.problems[:MOST_PROBLEMS_SHOWN]:
        click.echo(problem, err=True)
    click.echo(summary)


@subscribers.command("export")
def export_subscribers() -> None:
    """Print the list as CSV."""
    sys.stdout.buffer.writelines(line.encode() for line in exporting.csv_lines())


@subscribers.command()
@click.argument("address")
def erase(address: str) -> None:
    """Forget an address."""
    if not membership.erase(address):
        raise RadarError("Radar doesn't know that address.")
    click.echo("Erased.")


@click.group()
def site() -> None:
    """The public site."""


@site.command("export")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), required=False)
@click.option("--url", help="Where readers will find it, such as https://you.github.io/radar.")
def export_site(folder: Path | None, url: str | None) -> None:
    """Write the site as plain files, for a static host. The folder and address default to those in the settings."""
    publication = Publication.load()
    if not (folder or publication.static_folder):
        raise RadarError("Name the folder to export to.")
    folder, url = folder or Path(publication.static_folder), url or publication.static_url
    try:
        URLValidator(["http", "https"])(url)
    except ValidationError:
        raise RadarError("Give the address that readers will use, as in --url https://you.github.io/radar.") from None
    click.echo(f"Exported {static_site.export(folder, url)} files to {folder}.")
