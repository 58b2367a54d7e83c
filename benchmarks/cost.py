"""What a day of Claude costs: 400 generated items, at the default schedule, through the real pipeline and SDK.

The requests are Radar's own. The replies come from a stand-in, so their sizes are assumptions, set out below.
"""

import itertools
import logging
import random
import sys
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import time_machine

from benchmarks import harness
from tests.claude import answers
from tests.claude.standin import Claude
from tests.loopback import Site

ITEMS, FEEDS, TICKS = 400, 8, 72
ON_TOPIC = 0.25
START = datetime(2027, 1, 12, 3, 20, tzinfo=UTC)  # A Tuesday, just after one cycle.
# Billed as output, on top of the JSON. Sonnet runs at low effort, and Haiku at low (critic) or medium.
THINKING_TOKENS = {"Draft": 400, "Top": 250, "Critique": 400, "Findings": 800}
BATCH_THINKING_TOKENS, ITEM_THINKING_TOKENS = 300, 80
SUMMARY_WORDS = 65  # The prompt asks for 35 to 70.

STACK = b"""
mcp_servers: [filesystem, github, postgres, slack]
models_local: [Qwen3 on Ollama, Whisper]
models_cloud: [Claude Sonnet, Claude Haiku]
tools: [Claude Code, MCP, uv, Ruff, Docker, Postgres, Django, Obsidian, Home Assistant, n8n, Tailscale, SQLite]
active_projects: [a voice assistant for the kitchen, a newsletter archive with semantic search]
known_gaps: [browser automation, calendar access, PDF parsing, agent memory]
"""
HOSTS = ["Claude Code", "Ollama", "Postgres", "Django", "Obsidian", "Home Assistant", "n8n", "Docker"]
JOBS = ["browser automation", "calendar access", "PDF parsing", "agent memory", "log search", "schema migration"]
KINDS = ["an MCP server", "a plugin", "an open-source CLI", "a library"]
ELSEWHERE = ["raises a funding round", "names a new chief", "opens an office", "faces an inquiry", "reports earnings"]
VERBS = ["records", "retries", "indexes", "compares", "streams", "caches", "exports", "validates", "schedules"]
NOUNS = ["each request", "stale sessions", "large tables", "nested folders", "signed tokens", "background jobs"]
TAILS = ["without a separate service", "on the machine where it runs", "before anything is written", "in one pass"]


def generate():
    """(title, blurb, article) for each item. Every article is longer than the writer reads."""
    chance = random.Random(1)
    for _ in range(ITEMS):
        name = "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4)).title()
        if chance.random() < ON_TOPIC:
            kind, job, host = chance.choice(KINDS), chance.choice(JOBS), chance.choice(HOSTS)
            title = f"{name}: {kind} for {job} in {host}"
            blurb = f"{name} is {kind} that brings {job} to {host}. It installs with one command."
        else:
            title = f"{name} {chance.choice(ELSEWHERE)}"
            blurb = f"{title}, the company said on Monday. Analysts had expected the news."
        body = (f"{name} {chance.choice(VERBS)} {chance.choice(NOUNS)} {chance.choice(TAILS)}." for _ in range(150))
        yield title, blurb, " ".join([blurb, *body])


def thinking_tokens(call):
    return THINKING_TOKENS.get(call.kind) or BATCH_THINKING_TOKENS + ITEM_THINKING_TOKENS * len(call.material["items"])


def set_up_replies(claude):
    """Two of the five stories need a second draft: the critic sends one back, and the verifier another."""

    def draft(*extra, words=SUMMARY_WORDS):
        return lambda material: answers.draft(material, *extra, words=words)

    claude.usual["Draft"] = draft()
    claude.script("Draft", draft(words=SUMMARY_WORDS - 10), draft(), draft("It is ten times faster."))
    claude.script("Critique", {"problems": ["Lead with what it lets the reader do, and say what it needs to run."]})


def replay(site, clock):
    from radar_site.console import pipeline, upkeep
    from sources.adding import ensure_source
    from sources.models import Source
    from stories.models import Story
    from stories.stack import importing
    from tests.atom import atom
    from tests.factories import make_trial

    importing.import_file("stack.yaml", STACK)
    Source.objects.update(enabled=False)  # The searches for its gaps. The day's items all come from the feeds.
    feeds, items = defaultdict(list), enumerate(generate())
    for n in range(FEEDS):
        url = site.route(f"/feed/{n}", lambda asked, n=n: (200, {}, atom(*feeds[n])))
        ensure_source("feed", url, name=f"Feed {n}", origin="user", tier="AB"[n % 2])
    for tick in range(TICKS):
        for n, (title, blurb, article) in itertools.islice(items, ITEMS * (tick + 1) // TICKS - ITEMS * tick // TICKS):
            page = site.serve(f"/post/{n}", article, headers={"Content-Type": "text/plain"})
            feeds[n % FEEDS].append((title, page, blurb))
        if tick < TICKS - 1:
            pipeline.scan_and_triage()
            clock.shift(timedelta(minutes=20))
    # A cycle begins with the upkeep, which finds the stack's repositories and so has the day's items ranked again.
    site.serve("/search/repositories", {"total_count": 0, "items": []})
    upkeep.run_if_due()
    Source.objects.exclude(kind="feed").update(enabled=False)
    pipeline.run_now(["scan", "triage"])
    for story in Story.objects.queue()[:3]:  # In place of the sandbox, whose evidence the writer reads.
        Story.objects.filter(pk=story.pk).update(trial=make_trial(tools=[f"tool_number_{n}" for n in range(20)]))
    pipeline.run_now(["write", "digest"])


def report(claude):
    from radar_site.console import pipeline
    from radar_site.core.claude import prices
    from radar_site.core.models import Spend, Step
    from sources.models import Candidate
    from stories.models import Referral, Story

    written = Story.objects.filter(written_by=Story.Author.CLAUDE).count()
    if (Candidate.objects.count(), written, claude.violations) != (ITEMS, 5, []):
        sys.exit(f"Not the day intended: {Candidate.objects.count()} items, {written} written, {claude.violations}")
    if trouble := Step.objects.exclude(status=Step.Status.DONE).first():
        sys.exit(f"The {trouble} step did not go smoothly: {trouble.summary} {trouble.warnings}")
    spends, calls = list(Spend.objects.all()), len(claude.calls)
    for role in sorted({spend.role for spend in spends}):
        own = [spend for spend in spends if spend.role == role]
        read = sum(s.input_tokens + s.cache_write_tokens + s.cache_read_tokens for s in own)
        label = f"{role}: {len(own)} calls, {read:,} tokens in, {sum(s.output_tokens for s in own):,} out"
        harness.report(label, float(sum(spend.usd for spend in own)), "USD")
    usd = sum((spend.usd for spend in spends), Decimal(0))
    thought = sum(
        prices.cost(prices.LISTED[call.body["model"]], prices.Tokens(output_tokens=thinking_tokens(call)))
        for call in claude.calls
    )
    harness.report("stories that Claude scored", Referral.objects.count(), "")
    harness.report("a day of 400 items with 5 written stories", float(usd), "USD", at_most=0.10)
    harness.report("the same, if the models think twice as long", float(usd + thought), "USD")
    harness.report("calls", calls, "", at_most=30)
    pipeline.run_now()
    harness.report("calls on an unchanged re-run", len(claude.calls) - calls, "", at_most=0)


def main():
    with Site() as site, Claude(thinking_tokens) as claude:
        services = {f"RADAR_{name}_URL": site.url for name in ("GITHUB", "GITHUB_API", "NPM", "OSV_API", "PYPI")}
        harness.start_django(**claude.env, **services, RADAR_EMBEDDINGS="0")
        logging.disable(logging.INFO)
        set_up_replies(claude)
        with time_machine.travel(START) as clock:
            replay(site, clock)
            report(claude)


if __name__ == "__main__":
    main()
