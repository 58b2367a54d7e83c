"""The way out for mail: RADAR_SMTP_URL turned into one of Django's back ends, and its errors into outcomes."""

import re
import smtplib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends import filebased, smtp
from django.core.mail.backends.base import BaseEmailBackend

from digests.addresses import is_loopback
from radar_site.core import killswitch
from radar_site.core.errors import RadarError
from radar_site.core.redaction import redact
from radar_site.core.text import one_line

TIMEOUT_SECONDS = 30
NO_SERVER = "No mail server is set up. Set RADAR_SMTP_URL."
MALFORMED = (
    "RADAR_SMTP_URL must look like smtp://user:password@host:587 or smtps://user:password@host:465, "
    "with any @ : / ? # in the user or password percent-encoded."
)


class MailError(RadarError):
    @property
    def blames_mailbox(self) -> bool:
        """By its status code (RFC 3463): there is no such mailbox or domain, or it is closed or full."""
        return bool(re.search(r"\b[45]\.(1\.(1|2|3|6|10)|2\.[12])\b", str(self)))


class Outage(MailError):
    """The server could not take the message, whomever it was for. It was not sent."""


class Deferred(MailError):
    """The server asks to try this recipient later."""


class Rejected(MailError):
    """The server refuses this recipient or message for good."""


class Uncertain(MailError):
    """The line broke once the message was on its way. It may have arrived."""


class _Watched(smtplib.SMTP):
    """Knows whether the message itself has begun to go out. A connection lost before then has sent nothing."""

    handing_over = False

    def send(self, s: Any) -> None:
        self.handing_over = isinstance(s, bytes)  # smtplib sends its commands as text.
        super().send(s)


class _WatchedSSL(_Watched, smtplib.SMTP_SSL):
    pass


class Backend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[_Watched]:
        return _WatchedSSL if self.use_ssl else _Watched


def backend() -> BaseEmailBackend:
    url = settings.RADAR_SMTP_URL
    if not url:
        raise Outage(NO_SERVER)
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise Outage(MALFORMED) from None
    if parts.scheme == "file" and parts.path:
        return filebased.EmailBackend(file_path=unquote(parts.path))
    # Anything after the port means that a raw character in the password cut the URL short.
    is_whole = parts.path in ("", "/") and parts.query in ("", "tls=off", "tls=on") and not parts.fragment
    if parts.scheme not in ("smtp", "smtps") or not parts.hostname or not is_whole:
        raise Outage(MALFORMED)
    implicit = parts.scheme == "smtps" or port == 465
    # A password never crosses a network in the clear unless the URL says so.
    starttls = parts.query == "tls=on" or not (parts.query or is_loopback(url))
    return Backend(
        host=parts.hostname,
        port=port or (465 if implicit else 587),
        username=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        use_ssl=implicit,
        use_tls=starttls and not implicit,
        timeout=TIMEOUT_SECONDS,
    )


def _said(code: int, words: bytes | str) -> str:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return f"The mail server said: {code} {one_line(redact(text))[:300]}"


def _outcome(error: Exception, handing_over: bool = False) -> MailError:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, words = next(iter(error.recipients.values()))
        # 421 closes the line and 530 asks for a login: neither is about the recipient.
        return (Outage if code in (421, 530) else Rejected if code >= 500 else Deferred)(_said(code, words))
    if isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 400:
        return (Rejected if error.smtp_code >= 500 else Outage)(_said(error.smtp_code, error.smtp_error))
    if handing_over or isinstance(error, smtplib.SMTPDataError):
        return Uncertain("The connection broke before the server confirmed the message. It may have arrived.")
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return Outage(f"The mail server does not offer what RADAR_SMTP_URL asks for: {error}")
    if isinstance(error, smtplib.SMTPResponseException):
        return Outage(_said(error.smtp_code, error.smtp_error))
    return Outage(f"The mail server could not be reached: {one_line(redact(str(error))).rstrip('.')}.")


@contextmanager
def connected() -> Iterator[BaseEmailBackend]:
    killswitch.check()
    connection = backend()
    try:
        try:
            connection.open()
        except (OSError, UnicodeError) as error:
            raise _outcome(error) from error
        yield connection
    finally:
        with suppress(OSError):
            connection.close()


def send(connection: BaseEmailBackend, message: EmailMessage) -> None:
    try:
        connection.send_messages([message])
    except OSError as error:
        outcome = _outcome(error, getattr(getattr(connection, "connection", None), "handing_over", False))
        # A refusal often quotes the address, and goes on into notes and notices, where erasing would not find it.
        raise type(outcome)(re.sub(re.escape(message.to[0]), "the recipient", str(outcome), flags=re.I)) from error
    except ValueError as error:
        raise Rejected("The address can't be written in a mail's header.") from error


def send_one(message: EmailMessage) -> None:
    with connected() as connection:
        send(connection, message)


def probe() -> None:
    """Connect and log in, and send nothing."""
    with connected():
        pass
