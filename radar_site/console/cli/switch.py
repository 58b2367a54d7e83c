import logging

import click
from django.db import Error

from radar_site.console import firstuse
from radar_site.core import killswitch


@click.command()
def stop() -> None:
    """Turn the kill switch on: no requests, paid calls, trials or messages."""
    killswitch.stop_file().touch()
    try:
        firstuse.prepare()
        killswitch.stop()
    except Error:
        logging.getLogger("radar").warning("The database does not answer. Other machines stop once it does.")
    click.echo("Stopped. Public pages keep working. `radar go` starts Radar again.")


@click.command()
def go() -> None:
    """Turn the kill switch off."""
    killswitch.go()
    click.echo("The kill switch is off.")
