import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.keys import TITLES
from tests.console import world
from tests.factories import make_story

PATIENCE_MS = 60_000  # Only a failing test waits this long, so it can suit the busiest machine.

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def chromium(needs):
    """For one module only: Playwright keeps an event loop running in this thread, which would trip other tests."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        # The browser's own background traffic gets nowhere.
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=needs("chromium"), args=[only_loopback])


@pytest.fixture
def complaints():
    """What the browser's console said. A policy violation is an error there."""
    heard = []
    yield heard
    assert not heard


@pytest.fixture
def new_page(chromium, complaints):
    def open_page(**options):
        context = chromium.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        return page

    earlier = set(threading.enumerate())
    yield open_page
    for context in chromium.contexts:
        context.close()
    # A request that is still being answered would write to the database after it has been emptied for the next test.
    for thread in set(threading.enumerate()) - earlier:
        if "process_request_thread" in thread.name and thread.is_alive():
            thread.join(PATIENCE_MS / 1000)


@pytest.fixture
def signed_in(live_server, admin_client, jobs, settings, new_page):
    world.settle_in()

    def open_page(**options):
        page, name = new_page(base_url=live_server.url, **options), settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": admin_client.cookies[name].value, "url": live_server.url}])
        return page

    return open_page


@pytest.fixture
def page(signed_in):
    return signed_in()


@pytest.fixture
def queue(page):
    for rank, title in enumerate(TITLES):
        make_story(title, score=50 - rank)
    page.goto("/console/")
    expect(page.locator("#rows [aria-current]")).to_be_focused()
    return page
