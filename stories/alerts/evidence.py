"""Decide whether release notes announce a break, and find the line that does."""

import re
from enum import IntEnum

from stories.alerts import changelog, wording
from stories.alerts.changelog import Change
from stories.models import Reading
from stories.stack import versions

LONGEST_QUOTE = 400
VERSION_HEADING = re.compile(r"\W*(?:version )?v?\d+\.\d[\w.-]*\W*(?:\d[\d-]*\W*)?", re.IGNORECASE)


class Weight(IntEnum):
    NONE = 0
    HINT = 1  # Behaviour changed, perhaps harmlessly.
    SHOWN = 2  # Something is removed, renamed or newly required.
    DECLARED = 3  # The maintainers call it breaking.


def _split(sentence: str) -> tuple[str, str]:
    """Its prefix, such as "fix(cli): ", and the rest."""
    found = wording.PREFIX.match(sentence)
    return (found[0], sentence[found.end() :]) if found else ("", sentence)


def _announces_breaks(heading: str) -> bool:
    found = wording.BREAKING_HEADING.search(heading)
    return bool(found and not wording.NOT_NOW_HEADING.search(heading[: found.start()]))


def _declares(sentence: str) -> bool:
    prefix, words = _split(sentence)
    for found in wording.DECLARED.finditer(words):
        before, after = words[: found.start()], words[found.end() :]
        if wording.FIXES.match(prefix) and len(before.split()) <= 1 and after.startswith((" to ", " in ")):
            before = f"fix {before}"  # In "fix: breaking change to ovens", the break is what was fixed.
        if wording.DENIAL.search(before) or wording.NOTHING.match(after.lstrip("?")) or wording.FOR_LATER.search(words):
            continue
        is_admitted = re.search(r"(?i)\b(?:is|are|be|it's|as) (?:\w+ ){0,3}$", before)
        if is_admitted or not (wording.ABOUT_BREAKS.search(before) or wording.ELSEWHERE.match(after)):
            return True
    return False


def _is_marked(sentence: str) -> bool:
    found = wording.MARKER.search(sentence)
    return bool(found and not wording.NOTHING.match(sentence[found.end() :]))


def _loss(thing: str, *, minor: bool) -> Weight:
    """How much it matters that this thing is gone or renamed."""
    prose = re.sub(r"`[^`]*`", "", thing)
    if re.match(r"(?i)(?:\w+ ){0,2}support (?:for|of)\b", thing):
        return Weight.SHOWN
    if wording.CLUTTER.search(prose) or not wording.IS_PUBLIC.search(wording.PROJECT_FILE.sub("", thing)):
        return Weight.NONE
    return Weight.HINT if minor and not wording.IS_CLEARLY_PUBLIC.search(thing) else Weight.SHOWN


def _weigh_words(words: str, *, is_fix: bool, is_tidying: bool) -> Weight:
    minor = is_fix or is_tidying
    if wording.DEMANDS.search(words) or wording.WAY_BACK.search(words):
        return Weight.SHOWN
    if renamed := wording.RENAMES.search(words):
        return _loss(renamed["thing"] or renamed["subject"], minor=is_tidying)
    if removed := wording.REMOVES.search(words):
        return _loss(removed["thing"], minor=minor)
    if removed := wording.IS_REMOVED.search(words) or wording.TERSELY_REMOVED.search(words):
        # "Crashed when a file was removed" tells of no removal.
        in_condition = wording.CONDITION.search(re.sub(r", which [^,]+,", "", removed["thing"]))
        return Weight.NONE if in_condition else _loss(removed["thing"], minor=minor)
    if found := wording.UNSUPPORTED.search(words):
        return Weight.NONE if wording.CONDITION.search(words[: found.start()]) else Weight.SHOWN
    if wording.REDEFINES.search(words):
        return Weight.HINT if minor else Weight.SHOWN
    return Weight.HINT if not minor and wording.UNSETTLING.search(words) else Weight.NONE


def _is_housekeeping(change: Change) -> bool:
    prefix = _split(change.sentences[0])[0]
    # A long heading is a feature's name ("Playwright Test update"), not a kind of change.
    labels = [prefix, *(heading for heading in change.headings if len(re.findall(r"\w+", heading)) <= 2)]
    return any(map(wording.HOUSEKEEPING.search, labels)) or bool(wording.HOUSEKEEPING_EMOJI.search(prefix))


def _undeclared(change: Change) -> tuple[Weight, str]:
    prefix, opening = _split(change.sentences[0])
    if wording.STILL_WORKS.search(change.text) or wording.UNMISSED.search(opening):
        return Weight.NONE, ""
    labels = (prefix, *change.headings)
    is_fix, is_tidying = (any(map(kind.search, labels)) for kind in (wording.FIXES, wording.TIDYING))
    found = [(Weight.NONE, "")]
    for place, sentence in enumerate(change.sentences):
        words = _split(sentence)[1]
        if wording.LATER.search(words.partition(", ")[0]) or wording.UNMISSED.search(words):
            continue
        if wording.ADDS_OR_FIXES.match(words) and (also := wording.ALSO_DROPS.search(words)):
            words = also["rest"]
        if not wording.ADDS_OR_FIXES.match(words) and not wording.DEPRECATES.search(words):
            weight = _weigh_words(words, is_fix=is_fix or bool(place), is_tidying=is_tidying)
            # The story of a bug is full of things that were removed or stopped working.
            explains_fix = place and (is_fix or wording.FIXES.match(opening))
            found.append((min(weight, Weight.HINT) if explains_fix else weight, sentence))
    return max(found, key=lambda pair: pair[0])


def _by_heading(change: Change, *, is_major: bool) -> Weight:
    opening = _split(change.sentences[0])[1]
    if wording.NOTHING.match(change.text) or wording.ALL_CLEAR.search(change.sentences[0]) or not opening:
        return Weight.NONE
    only_warns = wording.DEPRECATES.search(opening) or wording.LATER.search(opening)
    for heading in reversed(change.headings):
        is_mixed = "deprecat" in heading.lower()
        if _announces_breaks(heading):
            return Weight.NONE if is_mixed and only_warns else Weight.DECLARED
        if wording.REMOVED_HEADING.search(heading) and not (is_mixed or only_warns or _is_housekeeping(change)):
            prose = re.sub(r"`[^`]*`| (?:from|in|as|since|because)\b.*|[,;(].*", "", opening)
            unmissed = wording.UNMISSED.search(change.text) or wording.CLUTTER.search(prose)
            return Weight.NONE if unmissed else Weight.SHOWN
        if is_major and wording.MAJOR_HEADING.match(heading):
            return Weight.HINT
    return Weight.NONE


def _weigh(change: Change, *, is_major: bool) -> tuple[Weight, str]:
    # "Breaking changes:" only introduces; "Breaking: ovens start cold" says something itself.
    is_short = len(change.text.split()) <= changelog.MOST_LABEL_WORDS
    is_bare_heading = change.is_heading and is_short and not re.search(r"[:\]] +[\w`]", change.text)
    if not is_bare_heading and (marked := next(filter(_is_marked, change.sentences), None)):
        return Weight.DECLARED, marked
    if any(wording.BREAKING_HEADING.search(h) and not _announces_breaks(h) for h in change.headings[-1:]):
        return Weight.NONE, ""
    # "Ovens" heads a topic, but "Ovens start cold" is a change.
    is_topic = change.is_heading and len(change.text.split()) <= 2
    found = [(Weight.NONE if is_topic else _by_heading(change, is_major=is_major), change.sentences[0])]
    if not _is_housekeeping(change):
        if not is_bare_heading and (said := next(filter(_declares, change.sentences), None)):
            # "This is a breaking change" needs the sentence that says what "this" is.
            found.append((Weight.DECLARED, said if said == change.sentences[0] else f"{change.sentences[0]} … {said}"))
        found.append(_undeclared(change))
    return max(found, key=lambda pair: pair[0])


def _is_history(change: Change, tag: str) -> bool:
    """Some releases carry the whole changelog."""
    return any(
        VERSION_HEADING.fullmatch(h) and versions.is_newer(tag, h) and not _is_line_of(tag, h) for h in change.headings
    )


def _is_line_of(tag: str, heading: str) -> bool:
    release, line = versions.parse(tag), versions.parse(heading)
    return bool(release and line and line.text.count(".") < 2 and release.numbers[:2] == line.numbers[:2])


def read(notes: str, tag: str, year: int) -> tuple[Reading.Verdict, str]:
    """The verdict, and the notes' own words for it. `year` is when the release came out."""
    version = versions.parse(tag)
    is_major = bool(version and len(version.numbers) == 1 and "." in version.text)
    is_major = is_major and not (version and (version.is_calendar or version.major == year % 100))
    changes = [change for change in changelog.changes(notes) if not _is_history(change, tag)]
    # Of equal weights, a line that names what is lost says more than an introduction does.
    weighed = [(*_weigh(change, is_major=is_major), change) for change in changes]
    weight, quote, _ = max(
        weighed, key=lambda found: (found[0], found[0] and _undeclared(found[2])[0]), default=(Weight.NONE, "", None)
    )
    quote = quote if len(quote) <= LONGEST_QUOTE else f"{quote[:LONGEST_QUOTE].rpartition(' ')[0]} …"
    all_clear = any(wording.ALL_CLEAR.search(change.sentences[0]) for change in changes)
    if weight == Weight.DECLARED or (not all_clear and weight + is_major >= Weight.SHOWN):
        return Reading.Verdict.BREAKING, quote
    if weight or (is_major and changes and not all_clear):
        return Reading.Verdict.DOUBTFUL, quote if weight else ""
    return Reading.Verdict.HARMLESS, ""
