"""The `radar` command. Each subcommand's module is imported only when it is used, to start quickly."""

import importlib
import os
import sys

import click
import django
from django.core.exceptions import ImproperlyConfigured

from radar_site.core.errors import RadarError

# The subcommand's name, and the module and function that hold it.
COMMANDS = {
    "serve": "serving.serve",
    "worker": "serving.worker",
    "demo": "serving.demo",
    "now": "running.now",
    "stop": "running.stop",
    "go": "running.go",
    "scan": "sources.scan",
    "sources": "sources.sources",
    "stack": "stack.stack",
    "try": "trials.try_",
    "approve": "decisions.approve",
    "kill": "decisions.kill",
    "adopted": "decisions.adopted",
    "publish": "publishing.publish",
    "subscribers": "publishing.subscribers",
    "site": "publishing.site",
    "why": "archive.why",
    "search": "archive.search",
    "export": "export.export",
    "doctor": "operations.doctor",
    "backup": "operations.backup",
    "restore": "operations.restore",
    "mcp": "operations.mcp",
    "manage": "operations.manage",
}


def load(name: str) -> click.Command:
    module, function = COMMANDS[name].split(".")
    command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), function)
    return command


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        os.environ["DJANGO_SETTINGS_MODULE"] = "radar_site.settings"
        django.setup()
        return load(cmd_name)


@click.group(cls=Commands)
@click.version_option(package_name="radar")
def radar() -> None:
    """Tool news, ranked against your own stack and tried in a sandbox."""
    from django.core.management import call_command

    if not (django.conf.settings.RADAR_HOME / "migrated").exists():
        call_command("migrate", verbosity=0)
        (django.conf.settings.RADAR_HOME / "migrated").touch()


def main() -> None:
    try:
        radar()
    except (RadarError, ImproperlyConfigured) as error:
        sys.exit(f"radar: {error}")
