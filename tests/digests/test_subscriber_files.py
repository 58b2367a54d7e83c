import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from digests.models import Subscriber
from digests.subscribers import exporting, importing, membership, reading
from digests.subscribers.standing import Standing
from radar_site.core import limits
from radar_site.core.errors import RadarError

STAYS_AND_LEAVES = {
    "substack": "email,active_subscription,expiry,plan,email_disabled\na@x.org,false,,other,false\nb@x.org,true,,,true",
    "mailchimp": "Email Address,First Name,CONFIRM_TIME,UNSUB_TIME\na@x.org,Al,2026-01-01,\nb@x.org,Bo,,2026-02-01",
    "mailchimp cleaned": "Email Address,CLEAN_TIME\na@x.org,\nb@x.org,2026-02-01 10:00:00",
    "buttondown": "id,email,notes,subscriber_type\n1,a@x.org,,churned\n2,b@x.org,,spammy\n3,c@x.org,,unactivated",
    "ghost": "id,email,subscribed_to_emails,deleted_at\n1,a@x.org,true,\n2,b@x.org,false,",
    "title rows": "List of owner@x.org;;\n;;\nName;E-Mail;Status\nAl, Jr;A@X.org ;Subscribed\n\nBo;b@x.org;Opted out",
    "sep line": "sep=;\nemail;subscribed\na@x.org;WAHR\nb@x.org;FALSCH",
    "tabs": "Referrer\tEmail\tUnsubscribed?\nz@x.org\tmailto:a@x.org\t\n\tBo <b@x.org>\tx",
    "other language": "Nom,Courriel,Status\nAl,a@x.org,active\nBo,b@x.org,unsubscribed",
    "sorted with its heading": "a@x.org,yes\nb@x.org,no\nemail,subscribed",
    "any heading": "Email,Newsletter\na@x.org,\nb@x.org,Unsubscribed",
    "no headings": "Al,a@x.org\nBo,b@x.org,unsubscribed",
    "listed twice": "email,status\na@x.org,\nb@x.org,unsubscribed\nemail,status\nB@x.org,active",
    "note of two lines": 'email,note,status\na@x.org,"met at\nz@x.org",active\nb@x.org,,cleaned',
}


def statuses():
    return dict(Subscriber.objects.values_list("email", "status"))


@pytest.mark.parametrize("name", STAYS_AND_LEAVES)
def test_what_services_and_spreadsheets_write_is_understood(name):
    summary = importing.import_csv(STAYS_AND_LEAVES[name].encode())
    assert (statuses(), summary.problems) == ({"a@x.org": "active", "b@x.org": "unsubscribed"}, [])


@pytest.mark.parametrize("text", ["a@x.org\nb@x.org", "a@x.org, b@x.org", '"Al, Jr" <a@x.org>; Bo <b@x.org>;'])
def test_a_bare_list_loses_nobody(text):
    importing.import_csv(text.encode())
    assert set(statuses()) == {"a@x.org", "b@x.org"}


@given(
    notes=st.lists(st.text(st.sampled_from("aé ,;|\t\n\"'"), max_size=8), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    order=st.permutations(range(3)),
)
def test_the_way_a_table_is_saved_makes_no_difference(notes, delimiter, encoding, quoting, order):
    rows = [[f"r{n}@x.org", note, ["active", "unsubscribed"][n % 2]] for n, note in enumerate(notes)]
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=delimiter, quoting=quoting)
    writer.writerows([row[n] for n in order] for row in [["Email", "Note", "Status"], *rows])
    found = reading.readers(saved.getvalue().encode(encoding))
    assert [(r.email, r.standing == Standing.LEFT) for r in found] == [(e, s != "active") for e, _, s in rows]


def test_unclear_rows_are_named_and_the_rest_imported():
    summary = importing.import_csv(b"email,status\na@x.org,active\nb(at)x.org,active\nc@x.org,maybe")
    assert statuses() == {"a@x.org": "active"}
    assert [problem[:20] for problem in summary.problems] == ["Line 3: “b(at)x.org”", "Line 4: “maybe” unde"]


def test_a_yes_or_no_under_no_heading_is_not_guessed_at():
    assert "no headings" in importing.import_csv(b"a@x.org,no").problems[0]
    assert statuses() == {}


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "No mail addresses"),
        (b"name\nAl", "No mail addresses"),
        (b"PK\x03\x04", "zip file"),
        (b'email,name\na@x.org,"Al\nb@x.org,Bo', "Line 2 opens a quotation"),
        (b"home,work\na@x.org,b@x.org", "Several columns"),
        (b"a@x.org\nb@x.org\nc@x.org\nd@x.org", "3 rows at the most"),
    ],
)
def test_a_file_that_cannot_be_read_is_explained_and_nothing_is_stored(data, said, monkeypatch):
    monkeypatch.setattr(limits, "SUBSCRIBER_ROWS", 3)
    with pytest.raises(RadarError, match=said):
        importing.import_csv(data)
    assert statuses() == {}


def test_an_import_never_resubscribes_someone_who_left():
    importing.import_csv(b"a@x.org")
    membership.unsubscribe(Subscriber.objects.get())
    summary = importing.import_csv(b"email,status\nA@X.ORG,subscribed")
    assert statuses() == {"a@x.org": "unsubscribed"}
    assert str(summary) == "Added 0 subscribers; 1 who left will not be mailed."


def test_an_export_holds_no_formula_and_imports_as_it_was(command, tmp_path):
    importing.import_csv("email,status\n=1+1@x.org,\n-a@x.org,unsubscribed\no'b@bücher.example,".encode())
    before, path = statuses(), tmp_path / "list.csv"
    assert not any(line.startswith(("=", "-")) for line in exporting.csv_lines())
    path.write_text(command("subscribers", "export").stdout)
    Subscriber.objects.all().delete()
    command("subscribers", "import", path)
    assert statuses() == before
    assert len(before) == 3
