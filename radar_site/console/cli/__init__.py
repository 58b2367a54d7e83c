"""The `radar` command. Each subcommand's module is imported only when it is used, to start quickly."""

import importlib
import os
import sys
from typing import NoReturn

import click
import django
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError

from radar_site.core.errors import RadarError
from radar_site.core.text import one_line

# The subcommand's name, and the module and function that hold it.
COMMANDS = {
    "serve": "serving.serve",
    "worker": "serving.worker",
    "demo": "demo.demo",
    "now": "running.now",
    "stop": "switch.stop",
    "go": "switch.go",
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
ACTOR = "the command line"
# These must work when the database doesn't, or have a home of their own.
PREPARE_THEMSELVES = {"demo", "doctor", "restore", "stop"}


def start_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "radar_site.settings"
    django.setup()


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
        if cmd_name != "demo":
            start_django()
        return load(cmd_name)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="radar")
@click.pass_context
def radar(ctx: click.Context) -> None:
    """Tool news, ranked against your own stack and tried in a sandbox."""
    if ctx.invoked_subcommand not in PREPARE_THEMSELVES:
        from radar_site.console import firstuse

        firstuse.prepare()


def _fail(message: object, status: int = 1) -> NoReturn:
    click.echo(f"radar: {one_line(str(message))}", err=True)
    sys.exit(status)


def main() -> None:
    try:
        sys.exit(radar(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Cancelled.")
    except DatabaseError as error:
        _fail(f"The database can't be used: {str(error).splitlines()[0]}. `radar doctor` says what to do.")
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else error)
    except (RadarError, ImproperlyConfigured) as error:
        _fail(error)
