from typing import BinaryIO

import click

from radar_site.core import limits
from stories.stack import exporting


@click.group()
def stack() -> None:
    """What you run, what you build and what you lack."""


@stack.command("import")
@click.argument("files", nargs=-1, required=True, type=click.File("rb"))
def import_(files: tuple[BinaryIO, ...]) -> None:
    """Add to the stack from YAML, dependency files, locks or MCP configuration. Keys are never stored."""
    from stories.stack import importing  # It loads every source kind, which an export need not wait for.

    # One byte past the limit is enough to refuse a file.
    summary = importing.import_files((file.name, file.read(limits.STACK_FILE_BYTES + 1)) for file in files)
    for note in summary.notes:
        click.echo(note, err=True)
    click.echo(summary)


@stack.command()
def export() -> None:
    """Print the stack as YAML."""
    click.echo(exporting.as_yaml(), nl=False)
