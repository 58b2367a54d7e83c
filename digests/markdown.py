"""An edition in Markdown: the body of the brief, of the published file and of the mail's text part."""

from collections.abc import Callable, Iterator

from django.template.defaultfilters import date

from digests import dialects
from digests.dialects import code_block, code_span, escape
from digests.models import Section
from digests.values import Edition, Group, Item

Address = Callable[[str], str]  # From a public page's path to its URL.


def link(label: str, url: str) -> str:
    return dialects.MARKDOWN.link(escape(label), url) if url else escape(label)


def prose(markdown: str) -> str:
    """Claude's or the editor's Markdown, without anything that another renderer would take for HTML."""
    return dialects.convert(markdown, dialects.MARKDOWN)


def _facts(item: Item, address: Address, review: str = "review or adopt") -> Iterator[str]:
    yield from map(escape, item.facts)
    if item.review_url:
        yield link(review, item.review_url)
    elif item.path and (url := address(item.path)):
        yield link("read the feature" if item.feature else "permalink", url)


def _corrections(item: Item) -> Iterator[str]:
    for correction in item.corrections:
        yield f"**Corrected {date(correction.day, 'j M Y')}:** {escape(correction.note)}"


def _line(item: Item, address: Address, key: str) -> str:
    note = [escape(item.stack_note)] if key == Section.EQUIVALENT else []
    facts = _facts(item, address, "review")
    return "- " + " · ".join([link(item.title, item.url), *note, *facts, *_corrections(item)])


def evidence(item: Item) -> Iterator[str]:
    if item.evidence:
        yield f"*{item.evidence.dated}:* {escape(item.evidence.finding)}"
    if item.command:
        yield code_block(item.command)


def _story(item: Item, address: Address, number: str) -> Iterator[str]:
    yield f"### {number}{link(item.title, item.url)}"
    yield " · ".join([f"**{item.verdict}**", *_facts(item, address)])
    yield prose(item.summary)
    if item.stack_note:
        yield f"**{item.note_label}:** {escape(item.stack_note)}"
    yield from evidence(item)
    yield from _corrections(item)


def _alert(item: Item, address: Address) -> Iterator[str]:
    facts = _facts(item, address, "review or mark upgraded")
    lines = [f"**{link(item.title, item.url)}**", escape(item.stack_note) or prose(item.summary), " · ".join(facts)]
    yield "> " + "\n\n".join(filter(None, [*lines, *_corrections(item)])).replace("\n", "\n> ").replace("> \n", ">\n")


def _recipe(item: Item) -> Iterator[str]:
    assert item.evidence
    yield f"**{link(item.title, item.url)}**"
    yield code_block(item.evidence.command)
    file = code_span(item.evidence.config_file) if item.evidence.config_file else ""
    if item.evidence.config:
        yield f"To connect it, add this to {file or 'your MCP configuration'}:"
        yield code_block(item.evidence.config)
    elif file:
        yield f"It would touch {file}."


def _section(group: Group, address: Address) -> Iterator[str]:
    yield f"## {'🔴 ' * (group.key == Section.BREAKING)}{group.title}"
    if group.titles_only:
        yield "\n".join(_line(item, address, group.key) for item in group.items)
        return
    for number, item in enumerate(group.items, 1):
        if group.key == Section.BREAKING:
            yield from _alert(item, address)
        elif group.key == Section.TRY:
            yield from _recipe(item)
        else:
            ranked = group.key == Section.TOP and len(group.items) > 1
            yield from _story(item, address, f"{number}. " if ranked else "")


def body(edition: Edition, address: Address) -> str:
    parts = [prose(edition.opening), *(part for group in edition.sections for part in _section(group, address))]
    return "\n\n".join(filter(None, parts))


def feature(item: Item) -> str:
    parts = [prose(item.feature), *evidence(item), *_corrections(item), f"Source: {link(item.host, item.url)}"]
    return "\n\n".join(parts)
