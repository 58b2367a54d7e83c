"""Everything that is known for and against one item."""

import math
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.utils import timezone

from sources.models import Candidate
from stories.triage import equivalents, naming, signs
from stories.triage.gists import Gist
from stories.triage.profile import Interest
from stories.triage.relevance import Match, probability
from stories.triage.taste import Lean

Kind = Candidate.Kind

NEAR, CLOSE, SQUARELY = 0.28, 0.38, 0.5  # Strengths of a match with a gap or a project.
PER_DOUBLING_OF_AGE = 0.25  # In log-odds, after the first week.


@dataclass(eq=False)
class Case:
    gist: Gist
    match: Match
    lean: Lean
    standing: float  # What corroboration and votes add, in log-odds.
    body: str = ""

    @property
    def candidate(self) -> Candidate:
        return self.gist.candidate

    @property
    def log_odds(self) -> float:
        return self.match.log_odds + self.lean.shift + self.standing

    @property
    def age(self) -> timedelta:
        """News goes off. A tool that a search turns up is as good as ever."""
        return timedelta() if signs.is_usable(self.candidate) else timezone.now() - self.candidate.published_at

    @property
    def score(self) -> float:
        """The local score, from 0 to 1."""
        weeks = max(1, self.age.days / 7)
        return probability(self.log_odds - PER_DOUBLING_OF_AGE * math.log2(weeks))

    @property
    def is_general(self) -> bool:
        """The user has described no stack."""
        return any(need.is_stand_in for need, _ in self.match.needs)

    @cached_property
    def is_news(self) -> bool:
        """It offers something to use, and doesn't only discuss one."""
        # A maker announces a feature by naming it: "Auto mode for Kiln".
        is_feature = self.maker is not None and naming.is_in_headline(self.maker, self.candidate) and not self.is_talk
        return self.is_offer or is_feature or signs.is_announcement(self.candidate)

    @cached_property
    def is_offer(self) -> bool:
        """It surely does."""
        if signs.is_usable(self.candidate) or signs.is_launch(self.candidate) or self.upgraded:
            return True
        return not self.is_talk and bool(signs.INSTALL_LINE.search(self.gist.text))

    @cached_property
    def is_talk(self) -> bool:
        return signs.is_talk(self.candidate)

    @cached_property
    def maker(self) -> Interest | None:
        made = (tool for tool in self.match.named if naming.is_from_maker(tool, self.candidate))
        return max(made, key=lambda tool: len(tool.short_name), default=None)

    @cached_property
    def equivalent(self) -> Interest | None:
        return None if self.need(gap=True, least=CLOSE) else equivalents.find(self.gist, self.match)

    @cached_property
    def upgraded(self) -> Interest | None:
        """The stack's tool that this is a new version of."""
        if self.candidate.kind == Kind.RELEASE:
            return self.maker
        return next((tool for tool in self.match.named if naming.is_next_version(tool, self.candidate)), None)

    @property
    def loose_tie(self) -> Interest | None:
        """The closest thing in the stack. A need may be half as near as a tool, since most software is like a tool."""
        options = [*self.match.needs, (self.match.nearest_tool, self.match.nearness / 2)]
        interest, strength = max(options, key=lambda option: option[1])
        return interest if strength >= NEAR / 2 else None

    def need(self, *, gap: bool, least: float) -> Interest | None:
        found = (need for need, strength in self.match.needs if bool(need.gap) == gap and strength >= least)
        return next(found, None)
