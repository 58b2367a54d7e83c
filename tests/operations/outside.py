"""Everything outside Radar, on loopback: news, the package registries, Claude and a mail server."""

import random
from contextlib import ExitStack

from tests.atom import atom
from tests.claude.standin import Claude
from tests.digests.smtp import DROP, Mailbox
from tests.loopback import Site
from tests.sandbox.registry import Registry

HOSTS = ["Claude Code", "Ollama", "Postgres", "Django", "Obsidian", "Home Assistant"]
JOBS = ["browser automation", "calendar access", "PDF parsing", "agent memory", "log search", "schema migration"]
STACK = {"tools": [*HOSTS, "MCP"], "known_gaps": JOBS[:4]}
FEED_LENGTH = 40
# Radar mails no loopback link, so stories have a name. Only a resolver that a test fakes leads it to loopback.
NEWS_HOST = "tools.example"


class Outside(ExitStack):
    def __init__(self, feeds=4, seed=0):
        super().__init__()
        self.chance, self.links, self.entries = random.Random(seed), [], [[] for _ in range(feeds)]
        self.site, self.claude, self.mailbox = (self.enter_context(server()) for server in (Site, Claude, Mailbox))
        self.registry = Registry(self.site)
        # An address each, since Radar asks one host at a time.
        self.outlets = [self.enter_context(Site(f"127.0.0.{n + 2}")) for n in range(feeds)]
        self.feeds = [
            outlet.route("/feed", lambda asked, entries=entries: (200, {}, atom(*entries[-FEED_LENGTH:])))
            for outlet, entries in zip(self.outlets, self.entries, strict=True)
        ]
        services = ("PYPI", "NPM", "OSV_API", "GITHUB", "GITHUB_API", "GITHUB_RAW", "HN_API", "MCP_REGISTRY")
        self.env = {
            **self.claude.env,
            **{f"RADAR_{service}_URL": self.site.url for service in services},
            "RADAR_SMTP_URL": self.mailbox.url,
            "RADAR_PUBLIC_URL": "http://radar.example.org",
        }

    def _word(self):
        return "".join(self.chance.choice("bdfgklmnprstvz") + self.chance.choice("aeiou") for _ in range(5))

    def _tool(self):
        name, job, host = self._word(), self.chance.choice(JOBS), self.chance.choice(HOSTS)
        text = f"{name.title()} is an open-source MCP server that brings {job} to {host}. It installs with one command."
        self.registry.pypi(name, repo=f"acme/{name}")
        files = {"pyproject.toml": f'[project]\nname = "{name}"', "README.md": f"{text}\n\n`pip install {name}`\n" * 8}
        self.registry.repository(f"acme/{name}", files)
        about = f"It keeps what it reads on your own machine, and asks before it changes anything in {host}."
        about += " The first release came out this week under the MIT licence, and runs on Linux and macOS."
        page = f"{text} {about} Its code is at https://github.com/acme/{name} and `pip install {name}` installs it."
        url = self.site.serve(f"/post/{name}", page, headers={"Content-Type": "text/plain"})
        return f"{name.title()}: an MCP server for {job} in {host}", url.replace("127.0.0.1", NEWS_HOST), text

    def _noise(self):
        title = f"{self._word().title()} names {self._word().title()} as its new chief"
        return title, f"https://news.example/{self._word()}", " ".join(self._word() for _ in range(40))

    def add_news(self, tools, noise):
        for entry in [self._tool() for _ in range(tools)] + [self._noise() for _ in range(noise)]:
            self.chance.choice(self.entries).append(entry)
            self.links.append(entry[1])

    def set_network(self, up):
        """While it is down, every server drops its connections."""
        for site in (self.site, self.claude, *self.outlets):
            site.dropping = not up
        self.mailbox.at_recipient = lambda address: None if up else DROP
