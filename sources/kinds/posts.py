"""Short posts, which have no title and are often about a link that they hold."""

import re

from radar_site.core.fetch import Reply
from radar_site.core.github import repository_of
from sources.kinds import feed
from sources.models import Source
from sources.values import Page

REPOSITORY = re.compile(r"\bgithub\.com/[\w-]+/[\w.-]*\w(?![\w.-]*(?:…|\.\.\.))")


def read(source: Source, reply: Reply) -> Page:
    """A post that names one repository is given it, so that its README is read and its package can be tried."""
    page = feed.read(source, reply)
    for item in page.items:
        named = {repo for link in REPOSITORY.findall(item.summary) if (repo := repository_of(link))}
        if len(named) == 1:
            item.facts["repo"] = named.pop()
    page.items = [item for item in page.items if item.title]  # A picture with no words can't be judged.
    return page
