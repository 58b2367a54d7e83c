from stories.models.decision import Decision
from stories.models.judging import Rubric
from stories.models.newsroom import Check, Claim, Voice
from stories.models.stack import Gap, Tool
from stories.models.story import Story

__all__ = ["Check", "Claim", "Decision", "Gap", "Rubric", "Story", "Tool", "Voice"]
