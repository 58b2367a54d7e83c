"""Telling the editor of something that can't wait for the brief."""

import uuid

from digests import dialects, dispatching, markdown
from digests.models import Dispatch
from radar_site.core import links
from radar_site.core.errors import RadarError
from radar_site.core.redaction import redact
from radar_site.core.text import one_line


def tell_editor(key: str, subject: str, text: str, *, despite_stop: bool = False) -> int:
    """Queue plain text for each channel that is on, once per key. Gives how many got it now."""
    subject, paragraphs = one_line(redact(subject)), [one_line(part) for part in redact(text).split("\n\n")]
    body = [f"# {dialects.escape(subject)}", *map(dialects.escape, paragraphs)]
    return dispatching.to_editor(
        f"notice:{key}",
        kind=Dispatch.Kind.NOTICE,
        subject=subject,
        text="\n\n".join([*body, markdown.link("Open Radar", links.absolute("/console/"))]),
        data={"summary": " ".join(paragraphs)},
        despite_stop=despite_stop,
    )


def send_test() -> int:
    told = tell_editor(uuid.uuid4().hex, "A test from Radar", "Your brief and Radar's notices will arrive here.")
    if not told:
        raise RadarError("No channel is set up for the brief yet.")
    return told
