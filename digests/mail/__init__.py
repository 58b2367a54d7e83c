"""Whether subscribers can be mailed, how many they are, and the editor's test copy."""

from dataclasses import replace

from django.conf import settings

from digests import addresses, editions
from digests.mail import letters, transport
from digests.models import Digest, Publication, Subscriber
from digests.subscribers import address as mail_address
from radar_site.core.errors import RadarError
from radar_site.core.text import counted

TEST_TOKEN = "test-copy"


def setup_obstacle(publication: Publication) -> str:
    """Why no mail at all can be sent, or nothing."""
    if not settings.RADAR_SMTP_URL:
        return transport.NO_SERVER
    return "" if publication.from_address else "There is no address to send mail from. Give one in the settings."


def obstacle(publication: Publication | None = None) -> str:
    """Why subscribers can't be mailed, or nothing."""
    if unready := setup_obstacle(publication or Publication.load()):
        return unready
    if not settings.RADAR_PUBLIC_URL or addresses.is_loopback(settings.RADAR_PUBLIC_URL):
        return "Readers could not follow the mail's links. Set RADAR_PUBLIC_URL to where readers reach Radar."
    return ""


def recipient_count() -> int:
    return Subscriber.objects.active().count()


def audience() -> str:
    """What publishing would do about mail, for the editor to read first."""
    count = recipient_count()
    if count and (unready := obstacle()):
        return f"Your subscribers will not be mailed. {unready}"
    return f"It will be mailed to {counted(count, 'subscriber')}." if count else "Nobody will be mailed."


def send_test(digest: Digest, address: str = "") -> str:
    """Mail the public edition to the editor, now. Gives the address. For the draft, refresh it first."""
    publication, edition = Publication.load(), editions.public(digest)
    if unready := setup_obstacle(publication):
        raise RadarError(unready)
    if not (address := address or publication.editor_address):
        raise RadarError("Give an address for the test copy, or your own address in the settings.")
    if not edition.items:
        raise RadarError("There is nothing to send. Approve at least one story first.")
    address, letter = mail_address.parse(address), letters.digest(edition, publication)
    transport.send_one(replace(letter, subject=f"[Test] {letter.subject}").to(address, TEST_TOKEN))
    return address
