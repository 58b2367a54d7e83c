from playwright.sync_api import expect

from stories.models import Decision

TITLES = ["Anvil", "Bellows", "Crucible", "Die"]


def showing(page, title):
    expect(page.locator("#story-title")).to_have_text(title)
    expect(page.locator(".htmx-request")).to_have_count(0)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def stop_the_clock(page):
    """The page's timers then fire only at `page.clock.run_for`."""
    page.clock.install(time="2027-01-05")
    page.clock.pause_at("2027-01-06")


def decided():
    return [(each.action, each.story.title) for each in Decision.objects.filter(undone_at=None).order_by("id")]
