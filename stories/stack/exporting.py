"""The stack as the YAML that `importing` reads."""

import yaml

from radar_site.core.github import repository_of
from stories.models import Gap, Tool
from stories.stack.entries import GAPS
from stories.stack.formats.stack_file import OWN_FIELDS, PINNED


def _entry(tool: Tool) -> str | dict[str, object]:
    fields = {name: value for name in OWN_FIELDS if (value := getattr(tool, name))}
    reads_as_more = PINNED.fullmatch(tool.name) or repository_of(tool.name)
    return fields if len(fields) > 1 or reads_as_more else tool.name


def as_yaml() -> str:
    stack: dict[str, list[object]] = {category: [] for category in Tool.Category.values}
    for tool in Tool.objects.order_by("id"):
        stack[tool.category].append(_entry(tool))
    stack[GAPS] = list(Gap.objects.open().order_by("id").values_list("name", flat=True))
    return yaml.safe_dump(stack, sort_keys=False, allow_unicode=True, width=1000)
