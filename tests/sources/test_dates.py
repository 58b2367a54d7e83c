import pytest

from sources.feeds.dates import read_date
from tests.sources.feeds import LINK, WHEN, item, read, rss


@pytest.mark.parametrize(
    "text",
    [
        *("Wed, 02 Sep 2026 10:00:00", "2 Sep 26 06:00 EDT", "Wed, 02 Sep 2026 12:00:00 CEST", "1788343200"),
        *("Wed, 02 Sep 2026 15:30:00 +05:30", "Wednesday, September 2, 2026 10:00 AM", "2026-09-02 10:00:00"),
        *("Wed Sep 02 2026 12:00:00 GMT+0200 (Central European Summer Time)", "Mi, 02 Sep 2026 10:00:00 -0000"),
        *("2026-09-02T10:00:00.000000000Z", " 2026-09-02 03:00:00 -0700\n", "Qua, 02 Set 2026 07:00:00 -0300"),
        *("2026-09-02 12:00:00 +0200 CEST", "wed, 02 sep 2026 06:00:00 edt", "Wed, 02 Sep 2026 03:00:00 PT"),
        *("2026-09-02T12:00:00+02:00[Europe/Paris]", "Wed, 02 Sep 2026 12:00:00 +200", "September, 2 2026 10:00"),
        *("02.09.2026 10:00", "2026年9月2日 10:00", "2 de septiembre de 2026 10:00"),
    ],
)
def test_a_date_is_read_however_it_is_written(text):
    assert read_date(text) == WHEN


@pytest.mark.parametrize(
    "text",
    [
        *("", "soon", "Monday", "12", "2026", "2026-09", "2026-02-31", "02/09/2026", "9" * 30),
        *("Mon, 01 Jan 0001 00:00:00 +0100", "1970-01-01T00:00:00Z"),
    ],
)
def test_what_names_no_certain_day_is_no_date(text):
    assert read_date(text) is None


def test_a_date_that_cannot_be_read_gives_way_to_the_next():
    [entry] = read(rss(item("A", LINK, f"<updated>{WHEN}</updated><pubDate>Invalid Date</pubDate>")))
    assert entry.published == WHEN


@pytest.mark.parametrize("text", ["2026-09-02T23:59:60Z", "Wed, 02 Sep 2026 24:00:00 GMT", "09/09/2026", "13/09/2026"])
def test_an_odd_date_keeps_its_month(text):
    assert read_date(text).month == 9
