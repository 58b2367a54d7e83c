"""The triage step."""

from django.db import transaction

from radar_site.core.models import Step
from radar_site.core.runlog import Result
from sources.models import Candidate
from stories.models import Gap, Rubric, Story, Tool
from stories.triage import rubric, words


def triage(step: Step, *, final: bool = True) -> Result:
    rules, tools, gaps = Rubric.load(), list(Tool.objects.all()), list(Gap.objects.filter(closed_at=None))
    candidates, stories = list(Candidate.objects.filter(state=Candidate.State.NEW)), []
    for candidate in candidates:
        text = f"{candidate.title}\n{candidate.summary}"
        named = [tool for tool in tools if words.pattern(tool.name).search(text)]
        gap = next((gap for gap in gaps if words.pattern(gap.name).search(text)), None)
        marks = {"fit": min(5, 2 * len(named)), "integration": 5 * bool(gap), "ease": 3, "novelty": 3, "maturity": 3}
        why = rubric.shortfall(marks, rules)
        candidate.score, candidate.event = rubric.total(marks, rules) / rules.best_total, candidate.pk
        candidate.state = Candidate.State.DROPPED if why else Candidate.State.KEPT
        candidate.reason = why or rubric.kept_because(marks, rules)
        with transaction.atomic():
            candidate.save()
            if not why:
                fields = {
                    "url": candidate.url,
                    "title": candidate.title,
                    "criteria": marks,
                    "score": rubric.total(marks, rules),
                    "is_pick": rubric.verdict(marks, rules) == "pick",
                    "matched_tool": named[0] if named else None,
                    "matched_gap": gap,
                    "stack_note": f"Touches {gap or named[0]}.",
                }
                stories.append(Story.objects.get_or_create(candidate=candidate, defaults=fields)[0])
    counts = {"triaged": len(candidates), "kept": len(stories), "picks": sum(story.is_pick for story in stories)}
    return Result("Triaged {triaged}, kept {kept}.".format(**counts), counts)
