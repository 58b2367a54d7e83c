import os
import tempfile

import click

from radar_site.console import cli
from radar_site.console.cli.options import listening
from radar_site.console.demo.newsstand import Newsstand
from radar_site.environment import Environment, home_path

SANDBOX = ("SANDBOX", "SANDBOX_IMAGE")
SERVICES = ("RADAR_GITHUB_URL", "RADAR_GITHUB_RAW_URL", "RADAR_PYPI_URL", "RADAR_NPM_URL", "RADAR_OSV_API_URL")


@click.command()
@listening
@click.pass_context
def demo(ctx: click.Context, host: str, port: int) -> None:
    """Serve sample news from a throwaway home. Needs no network."""
    with tempfile.TemporaryDirectory(prefix="radar-demo-") as home, Newsstand() as newsstand:
        # Only the user's choice of sandbox applies, so the demo can't spend, send, or touch their database.
        users = Environment(home_path())
        for name in [name for name in os.environ if name.startswith("RADAR_")]:
            del os.environ[name]
        os.environ.update(
            {f"RADAR_{name}": users.text(name) for name in SANDBOX},
            RADAR_HOME=home,
            RADAR_DEMO="1",
            RADAR_STARTER_SOURCES="0",
            RADAR_ALLOWED_NETWORKS="127.0.0.1/32",
            **dict.fromkeys(SERVICES, newsstand.url),
        )
        cli.start_django()
        from radar_site.console import webserver
        from radar_site.console.demo.seeding import seed

        webserver.claim(host, port)  # Before the cycle, whose brief links there.
        seed(newsstand.open())
        click.echo("This is a demo on sample news. Everything in it is deleted when you stop it.")
        ctx.invoke(cli.load("serve"), host=host, port=port)
