"""The list as CSV, which the importer and spreadsheets both read."""

import csv
import io
from collections.abc import Iterable, Iterator

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from digests.models import Subscriber


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    # An address may start with one of these, and a spreadsheet would run it as a formula.
    csv.writer(line).writerow(f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell for cell in cells)
    return line.getvalue()


def csv_lines(chosen: QuerySet[Subscriber] | None = None) -> Iterator[str]:
    """Those who left are included, so that whatever reads this knows not to mail them."""
    yield _line(["email", "status", "subscribed_at", "unsubscribed_at"])
    for reader in (Subscriber.objects.listed() if chosen is None else chosen).order_by("id").iterator():
        times = (time.isoformat(timespec="seconds") if time else "" for time in (reader.created_at, reader.left_at))
        yield _line([reader.email, reader.get_status_display().lower(), *times])


def download(chosen: QuerySet[Subscriber] | None = None) -> StreamingHttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="subscribers.csv"'}
    return StreamingHttpResponse(csv_lines(chosen), "text/csv; charset=utf-8", headers=headers)
