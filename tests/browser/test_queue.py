from playwright.sync_api import expect

from radar_site.console.views.paging import PAGE_SIZE
from sandbox.models import TrialRequest
from stories import decisions
from stories.models import Decision, Story, Tool
from tests.browser.keys import TITLES, decided, press, showing, stop_the_clock
from tests.factories import make_story, make_trial


def test_j_and_k_move_focus_the_pane_and_the_address(queue):
    press(queue, "j", "j", "k")
    expect(queue.locator("#rows [aria-current]")).to_contain_text("Bellows")
    showing(queue, "Bellows")
    expect(queue.locator("#rows [aria-current]")).to_be_focused()
    queue.reload()
    showing(queue, "Bellows")


def test_each_key_decides_and_z_takes_them_back(queue):
    for key, following in zip("asd", TITLES[1:], strict=True):
        press(queue, key)
        showing(queue, following)
    press(queue, "i")
    expect(queue.locator("#why-empty")).to_have_text("That’s everything")
    assert decided() == list(zip(("approve", "snooze", "kill", "adopt"), TITLES, strict=True))
    press(queue, "z", "z", "z", "z")
    showing(queue, "Anvil")
    assert (decided(), Tool.objects.count()) == ([], 0)


def test_a_key_pressed_before_the_pane_arrives_falls_on_the_story_moved_to(queue):
    held = []
    queue.route("**/console/?story=*", lambda route: held.append(route), times=1)
    press(queue, "j", "a")
    while not held:
        queue.wait_for_timeout(10)
    held[0].continue_()
    showing(queue, "Crucible")
    assert decided() == [("approve", "Bellows")]


def test_j_goes_on_to_the_next_page(page):
    stories = [make_story(f"Story {n}") for n in range(PAGE_SIZE + 1)]
    page.goto(f"/console/?story={stories[-2].pk}")
    expect(page.locator("#rows [aria-current]")).to_be_in_viewport()
    press(page, "j")
    showing(page, stories[-1].title)


def test_a_held_key_decides_once(queue):
    queue.keyboard.down("d")
    showing(queue, "Bellows")
    for _ in range(3):
        queue.keyboard.down("d")
    queue.keyboard.up("d")
    press(queue, "j")
    showing(queue, "Crucible")
    assert decided() == [("kill", "Anvil")]


def test_a_double_click_decides_once_even_if_the_next_story_has_arrived(queue):
    queue.locator("#pane").get_by_role("button", name="Approve").click()
    showing(queue, "Bellows")
    queue.mouse.down(click_count=2)
    queue.mouse.up(click_count=2)
    press(queue, "j")
    showing(queue, "Crucible")
    assert decided() == [("approve", "Anvil")]


def test_keys_are_ignored_in_fields_and_with_modifiers(queue):
    press(queue, "Alt+a", "/")
    queue.keyboard.type("aids")
    expect(queue.locator(".finder input")).to_have_value("aids")
    press(queue, "Escape", "?")
    expect(queue.get_by_role("dialog")).to_be_visible()
    press(queue, "a", "Escape", "j")
    showing(queue, "Bellows")
    assert decided() == []


def test_shift_d_kills_with_a_reason(queue):
    press(queue, "Shift+D")
    queue.keyboard.type("Sales pitch\n")
    showing(queue, "Bellows")
    assert Decision.objects.get().reason == "Sales pitch"


def test_x_selects_for_a_bulk_decision(queue):
    press(queue, "x", "j", "x", "j")
    showing(queue, "Crucible")
    expect(queue.locator("#selected")).to_have_text("2 selected")
    press(queue, "a")
    expect(queue.locator(".item")).to_have_count(2)
    showing(queue, "Crucible")
    assert sorted(decided()) == [("approve", "Anvil"), ("approve", "Bellows")]


def test_a_asks_for_a_reason_when_a_check_failed(queue):
    Story.objects.filter(title="Bellows").update(verification="failed")
    press(queue, "j", "a")
    expect(queue.locator("#override")).to_be_focused()
    queue.keyboard.type("I checked\n")
    showing(queue, "Crucible")
    assert "I checked" in Decision.objects.get().reason


def test_t_starts_a_trial_whose_command_appears_and_is_copied(queue):
    queue.context.grant_permissions(["clipboard-read", "clipboard-write"])
    stop_the_clock(queue)  # So that the pane never looks at half a change, and “Copied” stays.
    press(queue, "t")
    expect(queue.locator("#pane")).to_contain_text("Trying it now")
    Story.objects.update(trial=make_trial())
    TrialRequest.objects.get().delete()
    queue.clock.run_for(2000)
    expect(queue.locator(".command")).to_be_visible()
    press(queue, "c")
    expect(queue.locator(".command button")).to_contain_text("Copied")
    assert queue.evaluate("navigator.clipboard.readText()") == "uv tool install kiln==2.0.0"


def test_v_opens_the_original(queue, site):
    Story.objects.update(url=site.serve("/post", "The post"))
    queue.reload()
    with queue.context.expect_page() as opened:
        press(queue, "v")
    expect(opened.value).to_have_url(f"{site.url}/post")


def test_a_stale_tab_is_told_what_changed(queue):
    decisions.kill(Story.objects.get(title="Anvil"), "Sam")
    press(queue, "a")
    expect(queue.locator("#messages")).to_contain_text("it was killed by Sam")
    assert decided() == [("kill", "Anvil")]


def test_a_long_story_is_read_by_keyboard_and_keeps_its_place(queue):
    Story.objects.update(summary="A paragraph.\n\n" * 60)
    queue.reload()
    expect(queue.locator("#rows [aria-current]")).to_be_focused()
    press(queue, "Space")
    place = queue.locator("#pane").evaluate("pane => pane.scrollTop")
    press(queue, "t")
    expect(queue.locator("#pane")).to_contain_text("Trying it now")
    assert queue.locator("#pane").evaluate("pane => pane.scrollTop") == place > 0
    press(queue, "o", "Tab")
    expect(queue.locator("#decide .primary")).to_be_focused()


def test_a_queue_is_cleared_on_a_phone_without_scrolling(queue, signed_in):
    phone = signed_in(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    phone.goto("/console/")
    for title in TITLES:
        showing(phone, title)
        expect(phone.locator("#story-title")).to_be_in_viewport()
        expect(kill := phone.locator("#decide .danger")).to_be_in_viewport(ratio=1)
        kill.press("Enter")
    expect(phone.locator("#why-empty")).to_be_in_viewport()


def test_the_queue_works_without_javascript(signed_in):
    make_story("Anvil", score=50)
    make_story("Bellows")
    page = signed_in(java_script_enabled=False)
    page.goto("/console/")
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Text").fill("It is **fast**.")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview strong")).to_have_text("fast")
    page.get_by_role("button", name="Save").click()
    page.get_by_label("Select Anvil").check()
    page.locator("#bulk").get_by_role("button", name="Approve").click()
    expect(page.locator("#story-title")).to_have_text("Bellows")
    assert decided() == [("edit", "Anvil"), ("approve", "Anvil")]
