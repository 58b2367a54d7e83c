from functools import partial

import click
from django.conf import settings

from radar_site.console import homelocks, supervisor, webserver
from radar_site.console.accounts import invitation
from radar_site.console.cli.options import listening
from radar_site.core import links


@click.command()
@listening
def serve(host: str, port: int) -> None:
    """Run the web server and the workers."""
    refusal = f"Radar is already running at {links.absolute('/console/')}"
    click.get_current_context().with_resource(homelocks.held("serve", refusal=refusal))
    address = webserver.claim(host, port)
    click.echo(f"Radar is at {links.absolute('/console/')} and keeps its data in {settings.RADAR_HOME}")
    if invitation.is_open():
        click.echo(f"\nCreate your account with this link, which works once:\n\n    {invitation.link()}\n")
    click.echo("Press Ctrl-C to stop.")
    supervisor.supervise([supervisor.Child("web server", partial(webserver.run, address, port)), supervisor.Workers()])


@click.command()
def worker() -> None:
    """Run the workers alone, as on a second machine."""
    click.echo("Taking jobs. Press Ctrl-C to stop.")
    supervisor.supervise([supervisor.Workers()])
