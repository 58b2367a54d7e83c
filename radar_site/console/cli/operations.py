from pathlib import Path

import click
from django.core.management import execute_from_command_line

from radar_site.core.errors import RadarError


@click.command()
def doctor() -> None:
    """Check every part of Radar, and print the fix for each fault."""
    from radar_site.console.doctor import examine

    faults = 0
    for name, finding in examine():
        click.echo(f"{finding.level:<6}{name}: {finding.text}" + (f"\n      {finding.fix}" if finding.fix else ""))
        faults += finding.is_fault
    if faults:
        raise RadarError(f"{faults} of the checks found a fault.")


@click.command()
@click.argument("file", required=False, type=click.Path())
def backup(file: str | None) -> None:
    """Copy the database to FILE, or into the home. Safe while Radar runs."""
    from radar_site.console import backups

    if file and file.endswith("/"):
        Path(file).mkdir(exist_ok=True)
    click.echo(backups.back_up(Path(file) if file else None))


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Replace the database with a backup."""
    from radar_site.console import backups

    replaced = backups.restore(file)
    click.echo(
        f"Restored. What was there before is in {replaced}\n"
        "The kill switch is on, because mail sent and money spent since the backup are forgotten.\n"
        "Look over the console, then run `radar go`."
    )


@click.command()
def mcp() -> None:
    """Serve Radar to your agents over MCP, on standard input and output."""
    from radar_site.console.mcp_server import server

    server.run()


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's own commands, such as changepassword."""
    execute_from_command_line(["radar manage", *arguments])
