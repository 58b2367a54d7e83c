from stories.admin import decision, stack, story

__all__ = ["decision", "stack", "story"]
