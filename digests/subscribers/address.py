"""Mail addresses, as people type and paste them."""

import hashlib
import re

from django.core.exceptions import ValidationError
from django.core.validators import EmailValidator

from radar_site.core.errors import RadarError
from radar_site.core.text import one_line

LONGEST = 254
INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff\u00ad]")
WITH_NAME = re.compile(r"[^<>]*<([^<>]+)>")
validate = EmailValidator(allowlist=[])


def clean(text: str) -> str:
    """The address in lower case, or nothing if the text is not one."""
    if "@" not in text or len(text) > 2 * LONGEST:
        return ""
    text = INVISIBLE.sub("", text).strip().strip(",;").strip().lower()
    if named := WITH_NAME.fullmatch(text):
        text = named[1].strip()
    # A spreadsheet keeps text from being a formula with a leading apostrophe.
    text = text.strip("\"'‘’“”").removeprefix("mailto:").replace("’", "'")
    user, _, domain = text.rpartition("@")
    try:
        address = f"{user}@{domain.encode('idna').decode()}"
        validate(address)
    except (ValidationError, UnicodeError):
        return ""
    # Quoted names, encoded words and [literal] hosts are legal, but in a form they only ever serve tricks.
    return "" if len(address) > LONGEST or re.search(r'["\[]|=\?', address) else address


def parse(text: str) -> str:
    if address := clean(text):
        return address
    raise RadarError(f"“{one_line(text)[:80]}” is not a mail address.")


def key(address: str) -> str:
    return hashlib.sha256(address.encode()).hexdigest()


def mailbox(address: str) -> str:
    """The same for the aliases that commonly reach one person: "+tag", and Gmail's optional dots."""
    user, _, domain = address.rpartition("@")
    user = user.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        user, domain = user.replace(".", ""), "gmail.com"
    return key(f"{user}@{domain}")
