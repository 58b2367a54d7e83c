"""Made-up tool news on known subjects, for the triage and learning benchmarks."""

import random
from collections.abc import Iterator
from itertools import count

SUBJECTS = {
    "speech": ["transcribes meetings", "labels who is speaking", "turns recordings into text", "captions podcasts"],
    "browser": ["drives a web browser", "fills in web forms", "clicks through websites", "controls Chrome tabs"],
    "database": ["tunes SQL queries", "migrates table schemas", "backs up Postgres", "inspects database indexes"],
    "memory": ["remembers past chats", "searches your notes", "recalls earlier sessions", "keeps a knowledge base"],
    "trading": ["trades crypto tokens", "tracks stock prices", "rebalances a portfolio", "watches Bitcoin wallets"],
    "marketing": ["writes cold emails", "scores sales leads", "plans ad campaigns", "schedules social posts"],
    "games": ["designs game levels", "plays chess", "animates sprites", "mods Minecraft worlds"],
    "home": ["dims smart lights", "sets the thermostat", "reads Zigbee sensors", "runs the robot vacuum"],
}
FORMS = ["an MCP server that", "a Claude Code plugin that", "an open-source agent that", "a command-line tool that"]
EXTRAS = ["It runs offline", "Setup takes a minute", "It is written in Rust", "Teams can share it", "It is in beta"]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def launches(seed: int) -> Iterator[tuple[str, str, str, str]]:
    """Without end: a subject, a link, a title and a summary."""
    rng = random.Random(seed)
    for number in count():
        subject, name = rng.choice(list(SUBJECTS)), "".join(rng.choices(SYLLABLES, k=4)).title()
        does = rng.choice(SUBJECTS[subject])
        summary = f"{name} {does}. {'. '.join(rng.sample(EXTRAS, 3))}. Its author explains the design and its limits."
        yield subject, f"https://{name.lower()}.example/{seed}/{number}", f"{name}: {rng.choice(FORMS)} {does}", summary
