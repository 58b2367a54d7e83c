import pytest

from tests.digests.samples import PUBLIC_URL, configure
from tests.digests.smtp import Mailbox


@pytest.fixture(autouse=True)
def _isolated(db, jobs, time_machine):
    """Every test here has a database, holds jobs back until it runs them, and starts far from midnight."""
    time_machine.move_to("2027-01-05 12:00 +0000")


@pytest.fixture
def smtp(settings):
    """A Radar that is ready to mail its subscribers, and the server that gets the mail."""
    with Mailbox() as mailbox:
        settings.RADAR_SMTP_URL, settings.RADAR_PUBLIC_URL = mailbox.url, PUBLIC_URL
        configure(from_address="radar@news.example", editor_address="ada@news.example", mails_per_hour=10**9)
        yield mailbox
