import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from radar_site.core.models import Preferences, Run
from stories import decisions
from stories.models import Assessment, Rubric, Story
from tests.console import world
from tests.factories import make_story

CONTRAST = {"runOnly": ["color-contrast", "link-in-text-block"]}


def serious(page, options=None):
    # Preloading would have axe itself add an inline style, against the policy.
    options = {"resultTypes": ["violations"], "preload": False, **(options or {})}
    found = Axe().run(page, options=options).response["violations"]
    return [
        (each["id"], node["html"][:120])
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"]
    ]


def faults(page):
    """Only colours differ in the dark, and only widths on a phone."""
    page.set_viewport_size({"width": 1280, "height": 900})
    page.emulate_media(color_scheme="light")
    found = serious(page)
    page.emulate_media(color_scheme="dark")
    found += serious(page, CONTRAST)
    page.set_viewport_size({"width": 360, "height": 740})
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append("wider than a phone")
    return found


def faults_of(page, urls):
    found = {}
    for url in urls:
        assert page.goto(url).ok, url
        found[url] = faults(page)
    return {url: each for url, each in found.items() if each}


def test_axe_finds_nothing_serious_on_any_console_page(page):
    world.fill()
    Preferences.objects.update(public_run_totals=True)
    assert faults_of(page, [*(world.pages() | world.pages_of_rows()).values(), "/console/totals/"]) == {}


def test_axe_finds_nothing_serious_in_the_admin(page):
    world.fill()
    forms = ["/admin/sources/source/add/", f"/admin/stories/story/{Story.objects.last().pk}/change/"]
    assert faults_of(page, ["/admin/", *world.admin_lists().values(), *forms]) == {}


def test_axe_finds_nothing_serious_in_empty_pages_messages_or_help(page):
    assert faults_of(page, ["/console/", "/console/digest/", "/console/login/"]) == {}
    make_story()
    page.goto("/console/")
    page.keyboard.press("a")
    expect(page.locator("#messages .toast")).to_be_attached()
    assert faults(page) == []
    page.keyboard.press("?")
    assert faults(page) == []


def test_the_effect_of_a_setting_is_shown_while_typing(page):
    story = make_story("Kiln raises money")
    Assessment.objects.create(candidate=story.candidate, outcome="kept", criteria=story.criteria)
    page.goto("/console/settings/")
    page.get_by_label("Mute list").fill("money")
    expect(page.locator("#effect")).to_contain_text("Kiln raises money")
    assert Rubric.load().mute == ""


def test_what_is_typed_in_one_form_outlasts_a_button_of_another(page):
    decisions.approve(make_story("Anvil"), "editor")
    make_story("Bellows", is_pick=False)
    page.goto("/console/digest/")
    page.get_by_label("Headline").fill("My own headline")
    page.get_by_role("button", name="Approve the best mentions").click()
    expect(page.locator("#messages")).to_contain_text("Approved 1 mention")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".proof .headline").first).to_have_text("My own headline")


def test_a_page_that_refreshes_itself_says_when_radar_is_away_and_back(page, complaints):
    page.goto(f"/console/runs/{Run.objects.create().pk}/")
    page.context.set_offline(True)
    expect(page.locator("#trouble .toast:visible")).to_contain_text("not answering")
    page.context.set_offline(False)
    expect(page.locator("#trouble .toast:visible")).to_have_count(0)
    complaints.clear()


@pytest.mark.parametrize(("port", "scheme"), [("587", "smtp"), ("465", "smtps")])
def test_the_mail_line_is_spelled_in_the_browser(page, port, scheme):
    page.goto("/console/settings/connections/")
    for label, value in {"Port": port, "User name": "me@example.org", "Password": "p#ss/1"}.items():
        page.get_by_label(label, exact=True).fill(value)
    expected = f"RADAR_SMTP_URL={scheme}://me%40example.org:p%23ss%2F1@smtp.gmail.com:{port}"
    expect(page.locator("#smtp code")).to_have_text(expected)
    page.locator("#test-mail").click()
    expect(page.locator("#tested-mail")).to_contain_text("Testing")
    expect(page.locator("#smtp code")).to_have_text(expected)
