import os
import tempfile

import click

from radar_site.console import cli
from radar_site.console.cli.options import listening
from radar_site.console.demo.newsstand import Newsstand


@click.command()
@listening
@click.pass_context
def demo(ctx: click.Context, host: str, port: int) -> None:
    """Serve sample news from a throwaway home. Needs no network."""
    with tempfile.TemporaryDirectory(prefix="radar-demo-") as home, Newsstand() as newsstand:
        # None of the user's own settings apply, so the demo can't spend, send, or touch their database.
        for name in [name for name in os.environ if name.startswith("RADAR_")]:
            del os.environ[name]
        os.environ.update(
            RADAR_HOME=home,
            RADAR_DEMO="1",
            RADAR_STARTER_SOURCES="0",
            RADAR_SANDBOX="off",
            RADAR_ALLOWED_NETWORKS="127.0.0.1/32",
            RADAR_GITHUB_URL=newsstand.url,
        )
        cli.start_django()
        from radar_site.console.demo.seeding import seed

        seed(newsstand.open())
        click.echo("This is a demo on sample news. Everything in it is deleted when you stop it.")
        ctx.invoke(cli.load("serve"), host=host, port=port)
