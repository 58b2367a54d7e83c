import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from stories.models import Story
from tests.browser.keys import press, showing


def typing(page, text):
    press(page, "e")
    expect(page.locator("#text")).to_be_focused()
    press(page, "ControlOrMeta+a")
    page.keyboard.insert_text(text)  # In one go, so that no second preview is on its way when the first has come.
    expect(page.locator("#preview")).to_have_text(text.replace("*", ""))


def saved(page):
    page.locator("#text").press("Control+Enter")
    expect(page.locator("#messages")).to_contain_text("Edited")
    return Story.objects.get(title="Anvil").summary


def test_text_that_was_left_unsaved_is_there_on_coming_back(queue):
    typing(queue, "My **own** words")
    press(queue, "Escape", "j")
    showing(queue, "Bellows")
    press(queue, "k", "e")
    expect(queue.locator("#preview strong")).to_have_text("own")
    assert saved(queue) == "My **own** words"


@pytest.mark.parametrize(
    ("fault", "shown"),
    [(lambda route: route.fulfill(status=500), "an error"), (lambda route: route.abort(), "not answering")],
)
def test_a_failed_save_is_shown_and_loses_no_text(queue, complaints, fault, shown):
    typing(queue, "My own words")
    queue.route("**/edit/*", fault, times=1)
    press(queue, "Control+Enter")
    expect(queue.locator("#trouble .toast:visible")).to_contain_text(shown)
    assert saved(queue) == "My own words"
    expect(queue.locator("#trouble .toast:visible")).to_have_count(0)
    complaints.clear()


def test_an_expired_login_is_shown_and_the_text_is_saved_after_signing_in(queue):
    typing(queue, "My own words")
    Session.objects.all().delete()
    press(queue, "Control+Enter")
    with queue.context.expect_page() as opened:
        queue.get_by_role("link", name="Sign in in a new tab").click()
    opened.value.get_by_label("Username").fill("admin")
    opened.value.get_by_label("Password").fill("password")
    opened.value.keyboard.press("Enter")
    expect(opened.value.locator(".queue")).to_be_visible()
    assert saved(queue) == "My own words"


def test_a_feature_has_a_draft_of_its_own(queue):
    Story.objects.update(feature="A long piece.")
    typing(queue, "My own words")
    queue.goto("/console/")
    queue.get_by_text("Read the feature").click()
    queue.get_by_role("link", name="Edit or remove the feature").click()
    expect(queue.locator("#text")).to_have_value("A long piece.")
    assert saved(queue) == "Kiln fires builds."
