"""The installed program, from its first start to a published digest, with no mouse."""

import re

from playwright.sync_api import expect

from tests.atom import atom

NEWS = [
    (
        "Tabpilot: an MCP server for browser automation",
        "Tabpilot lets Claude Code drive a browser. pip install tabpilot",
    ),
    ("Llamalift adds a plugin system to Ollama", "Llamalift is an open-source CLI that extends Ollama with plugins."),
    ("Ten recipes for a rainy Sunday", "Soups and stews."),
]


def tab_to(page, control):
    expect(control).to_be_visible()
    for _ in range(150):
        if control.and_(page.locator(":focus")).count():
            return page.keyboard
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")


def test_from_first_start_to_a_published_digest_by_keyboard(radar, site, new_page):
    page_type = {"Content-Type": "text/html"}
    entries = [
        (title, site.serve(f"/{n}", f"<p>{text}</p>", headers=page_type), text) for n, (title, text) in enumerate(NEWS)
    ]
    feed = site.serve("/feed", atom(*entries))
    # The searches for a gap, and the releases of a tool, find nothing.
    radar.env |= {
        f"RADAR_{name}_URL": site.url for name in ("HN_API", "GITHUB", "GITHUB_API", "MCP_REGISTRY", "OSV_API")
    }
    radar.run("sources", "add", feed)
    page = new_page(timezone_id="Asia/Tokyo")

    def button(name):
        return page.get_by_role("button", name=name)

    with radar.served() as reader:
        page.goto(re.search(r"http\S+/setup/\S+", radar.log.read_text())[0])
        tab_to(page, page.locator("[name=username]")).type("robin")
        tab_to(page, page.locator("[name=password1]")).type("a long pass phrase")
        tab_to(page, page.locator("[name=password2]")).type("a long pass phrase\n")

        for tool in ("Claude Code", "Ollama"):
            tab_to(page, page.get_by_label(tool, exact=True)).press("Space")
        tab_to(page, button("Continue")).press("Enter")
        tab_to(page, page.get_by_label("browser automation")).press("Space")
        tab_to(page, button("Continue")).press("Enter")
        expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
        tab_to(page, button("Start the first scan")).press("Enter")

        expect(page.locator("h1")).to_have_text("2 stories are waiting for you", timeout=120_000)
        expect(page.locator(".doing")).to_have_count(0, timeout=120_000)
        tab_to(page, page.get_by_role("link", name="Go to the queue")).press("Enter")
        expect(page.locator("#rows [aria-current]")).to_be_focused()
        approved = page.locator("#story-title").inner_text()
        page.keyboard.press("a")
        expect(page.locator(".item")).to_have_count(1)
        killed = page.locator("#story-title").inner_text()
        page.keyboard.press("d")
        tab_to(page, page.get_by_role("link", name="Go to the digest")).press("Enter")
        tab_to(page, page.get_by_role("link", name="Publish…")).press("Enter")
        assert approved not in reader.get("/feed.xml").text
        tab_to(page, button("Publish now")).press("Enter")
        tab_to(page, page.get_by_role("link", name="See it on your site")).press("Enter")

        expect(page).to_have_url(re.compile(r"^(?!.*/console/)"))
        expect(page.locator("main")).to_contain_text(approved)
        expect(page.locator("main")).not_to_contain_text(killed)
        assert approved in reader.get("/feed.xml").text
