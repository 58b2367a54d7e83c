import time
from base64 import urlsafe_b64encode
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sources.kinds.imap import addresses, newsletter, tracking
from tests.kinds.samples import letter, story, titles

TOKEN = "u8Kq2Zr7Xw"
POST = "https://kiln.example/posts/kiln-2"


def items(message):
    return tracking.resolve(newsletter.split(message), time.monotonic() + 30)[0]


def urls(body, **options):
    return [item.url for item in items(letter(body, **options))]


def test_usual_layouts_are_split_into_titled_items():
    body = """<table><tr><td><a href="https://a.example/one"><img src="x"></a></td></tr>
    <tr><td><a href="https://a.example/one"><b>Kiln fires builds (4 minute read)</b></a><br>It is hot.</td></tr></table>
    <h2>Loom weaves tests</h2><p>It is new.</p><p><a href="https://b.example/two">Read more →</a></p>
    <ul><li>Big week. Acme has shipped <a href="https://github.com/acme/awl">Awl</a> at last.</li></ul>
    <p><a href="https://c.example/ad">Buy more clouds today (Sponsor)</a></p>
    <p><a href="https://social.example/us">Mastodon</a> | <a href="https://video.example/us">Videos</a></p>"""
    assert [(item.url, item.title, item.summary) for item in items(letter(body))] == [
        ("https://a.example/one", "Kiln fires builds", "It is hot."),
        ("https://b.example/two", "Loom weaves tests", "It is new."),
        ("https://github.com/acme/awl", "Acme has shipped Awl at last", "Big week. Acme has shipped Awl at last."),
    ]


def test_plain_text_is_split_too_and_its_addresses_stay_out_of_the_words():
    body = f"Kiln fires builds\n{POST}?u={TOKEN}\nSent to ada@home.example, hot.\n\nLoom weaves tests: https://b.example/two."
    found = items(letter(body, "plain"))
    assert [(item.url, item.title) for item in found] == [
        (POST, "Kiln fires builds"),
        ("https://b.example/two", "Loom weaves tests"),
    ]
    assert TOKEN not in str(found)
    assert "ada@" not in str(found)


@pytest.mark.parametrize(
    "link",
    [
        f"{POST}?utm_source=letter&subscriber={TOKEN}#{TOKEN}",
        f"https://tracking.letter.example/CL0/{quote(f'{POST}?utm_source=x', safe='')}/1/{TOKEN}",
        f"https://letter.example/click?u={TOKEN}&url={quote(POST)}",
        f"https://click.letter.example/{TOKEN}/{urlsafe_b64encode(POST.encode()).decode()}",
    ],
)
def test_a_destination_that_the_link_carries_is_taken_without_asking_anyone(link):
    assert urls(story(link)) == [POST]


@pytest.mark.parametrize(
    ("link", "public"),
    [
        (f"https://www.youtube.com/watch?v=dQ4w9Xc&who={TOKEN}", "https://www.youtube.com/watch?v=dQ4w9Xc"),
        (f"https://github.com/acme/K1lnX9?who={TOKEN}", "https://github.com/acme/K1lnX9"),
        (f"https://blog.example/2027/01/why-kiln-won-8f3a9c1d2e4b?token={TOKEN}", "https://blog.example/2027/01/why-kiln-won-8f3a9c1d2e4b"),
        (f"https://x.com/ada/status/1881234567?t={TOKEN}", "https://x.com/ada/status/1881234567"),
        (f"https://letter.example/{TOKEN}", None),
        (f"https://letter.example/read-this-now/{TOKEN}", None),
        (f"https://letter.example/page.php?id={TOKEN}", None),
        ("https://letter.example/for/ada%40home.example", None),
        ("https://letter.example/view/8f3a9c1d-2e4b-4c5d-9e6f-7a8b9c0d1e2f", None),
        ("https://links.letter.example/abcdef", None),
    ],
)  # fmt: skip
def test_only_an_address_that_names_a_page_is_public(link, public):
    assert addresses.public_form(link, knows_reader=False) == public


def test_an_opaque_tracker_is_asked_where_it_leads_and_the_destination_is_left_alone(site):
    second = site.serve(
        f"/ss/c/2/{TOKEN}", status=302, headers={"Location": f"{site.url}/kiln-2-is-out?reader={TOKEN}"}
    )
    first = site.serve(f"/ss/c/{TOKEN}", status=301, headers={"Location": second})
    assert urls(story(first) * 2) == [f"{site.url}/kiln-2-is-out"]
    assert [asked.path for asked in site.requests] == [f"/ss/c/{TOKEN}", f"/ss/c/2/{TOKEN}"]


@pytest.mark.parametrize(
    ("link", "is_counter"),
    [
        ("https://u123.ct.sendgrid.net/ls/click?upn=u001.Ab-2Fcd", True),
        ("https://link.mail.beehiiv.com/ss/c/u001.Ab_cd/4bk/h1", True),
        ("https://kiln.us1.list-manage.com/track/click?u=1&id=2&e=3", True),
        ("https://substack.com/redirect/8f3a9c1d-2e4b-4c5d-9e6f-7a8b9c0d1e2f?j=eyJ1.Ab", True),
        ("https://u123.ct.sendgrid.net/wf/unsubscribe?upn=Ab", False),
        ("https://u123.ct.sendgrid.net/asm/?user_id=1&data=Ab", False),
        ("https://kiln.us1.list-manage.com/profile?u=1&id=2&e=3", False),
        ("https://substack.com/redirect/2/eyJlIjoi.Ab", False),
    ],
)
def test_only_a_mail_services_click_counter_may_be_asked(link, is_counter):
    assert addresses.is_counter(link) == is_counter


@pytest.mark.parametrize("path", [f"/{TOKEN}", f"/c/{TOKEN}", f"/x?t={TOKEN}", f"/peru-tilaus-{TOKEN}", "/a8/Kq2/7Xw"])
@pytest.mark.parametrize("behind_counter", [False, True])
@pytest.mark.parametrize("forwarded", [False, True])
def test_an_unsubscribe_link_that_no_word_gives_away_is_not_opened_or_kept(site, path, behind_counter, forwarded):
    link = site.url + path
    if behind_counter:
        link = site.serve("/ss/c/Ab12Cd", status=302, headers={"Location": link})
    headers = {} if forwarded else {"List_Unsubscribe": f"<{site.url}/another>"}
    assert urls(story(link, "En halua enää uutiskirjettä") + story(POST), **headers) == [POST]
    assert [asked.path for asked in site.requests] == ["/ss/c/Ab12Cd"] * behind_counter


def test_a_post_with_an_id_is_kept_from_a_site_that_did_not_send_the_letter():
    theirs, own = (f"https://{host}/why-kiln-won-8f3a9c1d2e4b" for host in ("blog.example", "www.letter.example"))
    assert urls(story(theirs) + story(own), List_Unsubscribe="<mailto:leave@letter.example>") == [theirs]


def test_the_plain_edition_tells_where_an_unknown_tracker_leads(site):
    message = message_from_bytes(letter(f"[Kiln 2 fires builds]({POST}?u={TOKEN})", "plain"), policy=policy.default)
    message.add_alternative(story(f"{site.url}/{TOKEN}"), "html")
    assert [item.url for item in items(message.as_bytes())] == [POST]
    assert site.requests == []


@pytest.mark.parametrize(
    "small_print",
    [
        '<a href="{}">Unsubscribe from this newsletter</a>',
        '<p>If you no longer wish to hear from us, <a href="{}">just let us know</a>.</p>',
        '<p>Don’t want these emails?</p><p><a href="{}">Tell us right away</a></p>',
        '<p><a href="{}">Hier vom Newsletter abmelden</a></p>',
        '<p><a href="{}">Se désinscrire de la liste</a></p>',
        '<p><a href="{}">メールの配信停止はこちら</a></p>',
        '<h2>One more thing</h2><p><a href="{}">here</a></p>',
        '<h2><a href="{}">Update your billing details</a></h2>',
        '<p><a href="{}">Manage my account now</a></p>',
        '<p><a href="{}">Yes, confirm this address</a></p>',
        '<p><a href="{}">View this email in your browser</a></p>',
        '<p>Lopeta tilaus <a href="{}">tästä</a> milloin tahansa.</p>',
        '<a href="{}"><img alt="Unsubscribe" src="x"></a>',
    ],
)
@pytest.mark.parametrize("at_the_top", [True, False])
def test_a_link_that_could_act_on_the_subscription_is_never_followed(site, small_print, at_the_top):
    parts = [f"<div>{small_print.format(f'{site.url}/ss/c/{TOKEN}')}</div>", story(POST, blurb="It is hot. " * 40)]
    assert urls("".join(parts if at_the_top else reversed(parts))) == [POST]
    assert site.requests == []


def test_an_account_link_is_not_followed_under_any_label_nor_behind_a_tracker(site):
    leave, hidden = f"{site.url}/{TOKEN}", f"{site.url}/unsubscribe/{TOKEN}"
    tracked = site.serve("/ss/c/Ab12Cd", status=302, headers={"Location": hidden})
    wrapped = f"{site.url}/c/Ef34Gh?url={quote(f'{site.url}/account/{TOKEN}')}"
    body = "".join(map(story, [leave, hidden, tracked, wrapped]))

    assert urls(body, List_Unsubscribe=f"<mailto:leave@letter.example>, <{leave}>") == []
    assert [asked.path for asked in site.requests] == ["/ss/c/Ab12Cd"]


def test_mail_that_is_not_a_newsletter_gives_nothing(site):
    assert urls(story(f"{site.url}/{TOKEN}", "That was really me") + story(POST), listed=False) == []
    assert site.requests == []


def test_a_forwarded_newsletter_is_known_by_its_footer():
    assert titles(items(letter(story(POST) + "<p>Unsubscribe</p>", listed=False))) == ["Kiln 2 fires builds"]


@given(place=st.integers(0, 400), junk=st.binary(max_size=12) | st.sampled_from([b"\n\n", b"=?x?", b"[", b"; a*=b'"]))
def test_damaged_mail_never_raises(place, junk):
    whole = letter(story(POST))
    for link in newsletter.split(whole[:place] + junk + whole[place:]).links:
        assert link.url.startswith("https://")
