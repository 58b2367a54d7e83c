import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from digests.models import Subscriber
from tests.browser.conftest import chromium, complaints, new_page  # noqa: F401
from tests.browser.keys import stop_the_clock
from tests.digests.samples import approved, publish
from tests.digests.smtp import part
from tests.factories import make_trial

PHONE = {"width": 320, "height": 640}


@pytest.fixture
def visit(live_server, new_page, smtp):  # noqa: F811
    approved("Broken", trial=make_trial(verdict="failed"))
    approved("https://example.org/" + "unbreakable" * 12, is_pick=False)
    publish("Kiln", trial=make_trial(), feature="## In depth")
    return lambda **options: new_page(base_url=live_server.url, **options)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_pages_fit_a_phone_and_pass_the_accessibility_rules(visit, scheme):
    page = visit(viewport=PHONE, color_scheme=scheme)
    for path in ("/", "/search?q=kiln", "/latest", None):
        page.goto(path or page.get_by_role("link", name="read the feature").get_attribute("href"))
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []


def test_the_copy_button_copies_the_command(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/latest")
    stop_the_clock(page)  # “Copied” lasts only two seconds.
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "uv tool install kiln==2.0.0"


def test_a_reader_subscribes_without_javascript(visit, smtp, jobs):
    page = visit(java_script_enabled=False)
    page.goto("/latest")
    page.get_by_label("Get each digest by mail").fill("bo@example.org")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Check your mail")).to_be_visible()
    jobs.run()
    page.goto(re.search(r"/confirm/\S+", part(smtp.messages[0], "plain"))[0])
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("heading", name="You are subscribed")).to_be_visible()
    assert Subscriber.objects.active().get().email == "bo@example.org"
