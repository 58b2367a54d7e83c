from datetime import UTC, datetime
from xml.sax.saxutils import escape, quoteattr


def atom(*entries, title="Tool news"):
    """An Atom feed of (title, url, summary) entries, all dated now."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    body = "".join(
        f"<entry><id>{escape(url)}</id><title>{escape(name)}</title><link href={quoteattr(url)}/>"
        f"<summary>{escape(summary)}</summary><updated>{now}</updated></entry>"
        for name, url, summary in entries
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>{escape(title)}</title>{body}</feed>'.encode()
