"""The local score: how much an item matters to this stack, by meaning and by words.

It is a logistic model over a few signals. docs/ranking.md says how the weights were found.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from stories.triage import embedding, naming, profile, signs, words
from stories.triage.backdrop import Backdrop
from stories.triage.embedding import Vectors
from stories.triage.gists import LEAD_IN, UNSEEN_TEXTS, Gist, Rarity, matrix
from stories.triage.profile import Interest

WEIGHTS = {
    "base": -8,
    "standout": 0.9,  # How far it stands out from recent items on a gap or a project, in standard deviations.
    "field": 7,  # How close it is to the stack as a whole.
    "role": 2.5,  # Its best match with what one of the tools does.
    "overlap": 1,  # The rare words that it shares with the gaps, the projects and what the tools do.
    "phrase": 0.5,  # How much it has of one gap's or project's words.
    "named": 3,  # It brings something new for a tool that it names.
    "maker": 0.5,  # And it comes from that tool's maker.
    "shown": 1,  # Its maker is showing it.
    "itself": -2.5,  # It is a tool that the user already has.
    "chatter": -5,  # It reads like business news or opinion.
}
WEIGHTS_BY_WORDS = {"base": -6.0, "need": 4.4, "overlap": 2.4, "role": 2.4, "named": 1.4, "shown": 0.9, "itself": -1.1}

USUAL_SIMILARITY = 0.1  # Between unrelated technical texts.
WIDEST_SPREAD = 0.12
ON_TOPIC = 0.6  # Texts this close to a need are not counted as usual.
ONE_WORD_SHARE = 0.3
WORDING_SHARE = 0.35


@dataclass(frozen=True)
class Match:
    """How one item relates to the stack."""

    signals: dict[str, float]
    log_odds: float
    named: list[Interest]
    needs: list[tuple[Interest, float]]  # The closest gap and the closest project, with strengths of about 0 to 1.
    nearest_tool: Interest | None
    nearness: float  # To what that tool does.


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@cache
def _landmarks() -> tuple[Vectors, Vectors]:
    return embedding.embed(sorted(set(profile.roles().values()))), embedding.embed(signs.CHATTER)


def _best(columns: Vectors) -> Vectors:
    return np.asarray(columns.max(axis=1) if columns.size else np.zeros(len(columns)), np.float32)


def _wording(gists: Sequence[Gist], phrases: Sequence[frozenset[str]], rarity: Rarity) -> Vectors:
    """The share of each phrase that each item has, rare words counting most. Squared, since half means little."""
    shares = np.zeros((len(gists), len(phrases)), np.float32)
    for column, stems in enumerate(phrases):
        whole = sum(rarity[stem] for stem in stems)
        for stem in stems:
            shares[[stem in gist.terms for gist in gists], column] += rarity[stem] / whole
    return shares**2


def _overlap(gist: Gist, stems: frozenset[str], rarity: Rarity) -> float:
    return math.sqrt(sum(rarity[term] for term in gist.terms & stems))


def _above_usual(items: Vectors, targets: Vectors, pool: Vectors) -> Vectors:
    """Similarity beyond what each target has with any item of these feeds."""
    usual = (pool.sum(axis=0) @ targets.T + USUAL_SIMILARITY * UNSEEN_TEXTS) / (len(pool) + UNSEEN_TEXTS)
    return np.asarray(items @ targets.T - usual, np.float32)


def _to_needs(items: Vectors, needs: Sequence[Interest], above_usual: Vectors, wording: Vectors) -> Vectors:
    to_needs = above_usual + WORDING_SHARE * wording
    for column, need in enumerate(needs):
        # Anything about audio is close to "audio diarization". What one word explains is discounted.
        to_needs[:, column] -= ONE_WORD_SHARE * _best(items @ embedding.embed(words.content(need.name)).T)
    return to_needs


def closeness_by_meaning(
    gists: Sequence[Gist], need: Interest, vector: Vectors, usual: Vectors, rarity: Rarity
) -> Vectors:
    """Each item's match with the need whose vector is given, from about 0 to 1."""
    items = matrix(gists)
    above_usual = _above_usual(items, vector[np.newaxis], usual)
    return _to_needs(items, [need], above_usual, _wording(gists, [need.stems], rarity))[:, 0]


def closeness_by_words(gists: Sequence[Gist], phrases: Sequence[frozenset[str]], rarity: Rarity) -> Vectors:
    """Scaled so that a whole phrase is as strong as a close match by meaning."""
    return 0.6 * _wording(gists, phrases, rarity)


def _by_meaning(
    gists: Sequence[Gist], needs: list[Interest], tools: list[Interest], pool: Sequence[Gist], rarity: Rarity
) -> tuple[Vectors, Vectors, dict[str, Vectors]]:
    items, others = matrix(gists), matrix([gist for gist in pool if not gist.was_sought])
    need_vectors, tool_vectors = (embedding.embed([each.text for each in group]) for group in (needs, tools))
    wording = _wording(gists, [need.stems for need in needs], rarity)
    to_needs = _to_needs(items, needs, _above_usual(items, need_vectors, others), wording)
    to_roles = _above_usual(items, embedding.embed([tool.purpose for tool in tools]), others)
    to_roles[:, [not tool.purpose for tool in tools]] = 0
    software, chatter = _landmarks()
    usual = np.vstack([others, software, chatter])
    backdrop = Backdrop(usual[_best(usual @ need_vectors.T) < ON_TOPIC])
    # A lockfile's hundreds of libraries would drown what the user cares about.
    chosen = [row for row, tool in enumerate(tools) if not tool.is_library] or list(range(len(tools)))
    wanted = frozenset[str]().union(*(need.stems for need in needs), *(words.stems(tool.role) for tool in tools))
    signals = {
        # However full the feeds are of a need, a close match with it still stands out.
        "standout": np.maximum(_best(backdrop.standout(items, need_vectors)), _best(to_needs) / WIDEST_SPREAD),
        "field": backdrop.closeness(items, np.vstack([need_vectors, tool_vectors[chosen]])),
        "overlap": np.array([_overlap(gist, wanted, rarity) for gist in gists]),
        "phrase": _best(wording),
        "chatter": _best(items @ chatter.T),
    }
    return to_needs, to_roles, signals


def _by_words(
    gists: Sequence[Gist], needs: list[Interest], tools: list[Interest], named: list[list[int]], rarity: Rarity
) -> tuple[Vectors, Vectors, dict[str, Vectors]]:
    # A one-word name counts only where it is used as a name.
    wanted = frozenset[str]().union(*(each.stems for each in needs + tools if each.is_need or len(each.stems) > 1))
    per_item = (wanted.union(*(tools[position].stems for position in found)) for found in named)
    shared = np.array([_overlap(gist, stems, rarity) for gist, stems in zip(gists, per_item, strict=False)])
    to_needs = closeness_by_words(gists, [need.stems for need in needs], rarity)
    to_roles = closeness_by_words(gists, [words.stems(tool.purpose) for tool in tools], rarity)
    return to_needs, to_roles, {"overlap": shared}


def _news_of(gist: Gist, named: list[Interest], rarities: list[float]) -> dict[str, float]:
    """A name that every other item has counts for little, and so does one that is only talked about."""
    candidate = gist.candidate
    if not named or signs.is_talk(candidate):
        return {"named": 0, "maker": 0}
    if any(naming.is_from_maker(tool, candidate) for tool in named):
        return {"named": 1, "maker": 1}
    is_news = signs.is_usable(candidate) or signs.is_announcement(candidate)
    return {"named": max(rarities) if is_news else 0, "maker": 0}


def match(gists: Sequence[Gist], interests: Sequence[Interest], recent: Sequence[Gist] = ()) -> list[Match]:
    """Compare each gist with the stack: by meaning too, if they have vectors. `recent` tells what is usual."""
    pool, by_meaning = [*gists, *recent], all(gist.vector is not None for gist in gists)
    rarity = Rarity(pool)
    needs, tools = [each for each in interests if each.is_need], [each for each in interests if not each.is_need]
    positions = naming.named(pool, tools)
    if by_meaning:
        weights, (to_needs, to_roles, columns) = WEIGHTS, _by_meaning(gists, needs, tools, pool, rarity)
    else:
        weights, (to_needs, to_roles, columns) = WEIGHTS_BY_WORDS, _by_words(gists, needs, tools, positions, rarity)
    columns |= {"need": _best(to_needs), "role": _best(to_roles)}
    counts = np.bincount([position for found in positions for position in found], minlength=len(tools))
    groups = [[n for n, need in enumerate(needs) if bool(need.gap) == is_gap] for is_gap in (True, False)]

    matches = []
    for row, gist in enumerate(gists):
        found = sorted(positions[row], key=lambda position: counts[position])
        named = [tools[position] for position in found]
        news = _news_of(gist, named, [rarity.of_count(counts[position]) for position in found])
        signals = {name: float(column[row]) for name, column in columns.items()} | {
            "base": 1,
            **news,
            "shown": bool(LEAD_IN.match(gist.candidate.title)),
            "itself": any(naming.is_itself(tool, gist.candidate) for tool in named),
        }
        closest = [group[int(to_needs[row, group].argmax())] for group in groups if group]
        matches.append(
            Match(
                signals=signals,
                log_odds=sum(weight * signals[name] for name, weight in weights.items()),
                named=named,
                needs=[(needs[column], float(to_needs[row, column])) for column in closest],
                nearest_tool=tools[int(to_roles[row].argmax())] if tools else None,
                nearness=signals["role"],
            )
        )
    return matches
