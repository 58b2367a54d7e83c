"""The outputs besides the site and subscribers' mail. Each is one module and one row here."""

from collections.abc import Callable
from dataclasses import dataclass

from django.conf import settings

from digests.models import Dispatch, Publication
from digests.outputs import editor_mail, folder, memory, pull_request, slack, static_site, webhook


@dataclass(frozen=True)
class Output:
    send: Callable[[Dispatch, Publication], str]  # Says where it went, or raises.
    is_on: Callable[[Publication], object]
    retry_minutes: tuple[int, ...]
    repeatable: bool = False  # Sending it twice does no harm, so an unknown outcome is tried again.


OUTPUTS: dict[str, Output] = {
    Dispatch.Output.MAIL: Output(editor_mail.send, lambda own: own.brief_by_mail, (1, 5, 15, 60, 240)),
    Dispatch.Output.SLACK: Output(
        slack.send, lambda own: own.brief_to_slack and settings.RADAR_SLACK_WEBHOOK_URL, (1, 2, 5, 15, 60)
    ),
    Dispatch.Output.WEBHOOK: Output(
        webhook.send, lambda own: own.brief_to_webhook and settings.RADAR_WEBHOOK_URL, (1, 5, 30, 120, 360)
    ),
    Dispatch.Output.MEMORY: Output(memory.send, lambda own: own.brief_to_memory and settings.RADAR_MEMORY_MCP, (5, 60)),
    Dispatch.Output.FOLDER: Output(folder.send, lambda own: own.markdown_folder, (1, 10, 60), repeatable=True),
    Dispatch.Output.PULL_REQUEST: Output(
        pull_request.send, lambda own: own.site_repo, (1, 10, 60, 240), repeatable=True
    ),
    Dispatch.Output.STATIC_SITE: Output(static_site.send, lambda own: own.static_folder, (1, 10, 60), repeatable=True),
}
