from stories.models.decision import Decision
from stories.models.judging import Assessment, DoubtfulPair, Rubric
from stories.models.newsroom import Assignment, Check, Claim, Referral, Voice
from stories.models.stack import Gap, Proposal, Query, Reading, Tool
from stories.models.story import Story

__all__ = [
    "Assessment",
    "Assignment",
    "Check",
    "Claim",
    "Decision",
    "DoubtfulPair",
    "Gap",
    "Proposal",
    "Query",
    "Reading",
    "Referral",
    "Rubric",
    "Story",
    "Tool",
    "Voice",
]
