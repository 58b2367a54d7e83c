"""Forms that describe the stack, on its own pages and at the first start."""

import re
from itertools import groupby
from typing import Any

from django import forms

from radar_site.console.forms.settings import CLOCK, SettingsForm
from radar_site.console.forms.widgets import TimeZoneSelect, lines
from radar_site.core.models import Preferences
from radar_site.core.text import one_line
from stories.models import Tool
from stories.stack import catalogue, entries

LONGEST_NAME = 300


class ToolForm(forms.ModelForm):
    ecosystem = Tool._meta.get_field("ecosystem").formfield(
        choices=[("", "None, or not sure"), *Tool.Ecosystem.choices]
    )

    class Meta:
        model = Tool
        fields = ["name", "category", "version", "repo", "ecosystem", "package", "description", "at_least", "private"]
        labels = {"category": "Kind", "description": "What you use it for", "at_least": "This version or later"}
        widgets = {"description": lines(2)}

    def clean_repo(self) -> str:
        return entries.repository(self.cleaned_data["repo"]) or str(self.cleaned_data["repo"])


class NamesField(forms.CharField):
    """Names, one a line or with commas between."""

    def __init__(self, label: str, placeholder: str, separators: str = "\n") -> None:
        super().__init__(label=label, required=False, max_length=20_000, widget=lines(2, placeholder))
        self.separators = separators

    def clean(self, value: Any) -> list[str]:
        names = [one_line(name).lstrip("-*• ") for name in re.split(f"[{self.separators}]", super().clean(value))]
        if any(len(name) > LONGEST_NAME for name in names):
            raise forms.ValidationError(f"Keep each under {LONGEST_NAME} characters, and put each on its own line.")
        return [name for name in names if name]


class PicksForm(forms.Form):
    picks = forms.MultipleChoiceField(required=False, choices=[(pick.name, pick.name) for pick in catalogue.PICKS])
    others = NamesField("Anything else that you use", "Zapier, Raycast, Tailscale", separators="\n,;")
    projects = NamesField("What are you working on?", "A voice assistant for the kitchen")

    def shelves(self) -> list[tuple[str, list[str]]]:
        by_category = groupby(catalogue.PICKS, lambda pick: Tool.Category(pick.category).label)
        return [(label, [pick.name for pick in picks]) for label, picks in by_category]

    def entries(self) -> list[entries.Entry]:
        known = {pick.name.lower(): pick for pick in catalogue.PICKS}
        names = [*self.cleaned_data["picks"], *self.cleaned_data["others"]]
        tools = [known.get(name.lower()) or entries.Entry(name) for name in names]
        return [*tools, *(entries.Entry(name, Tool.Category.ACTIVE_PROJECTS) for name in self.cleaned_data["projects"])]


class GapsForm(forms.Form):
    suggestions = catalogue.GAPS

    picks = forms.MultipleChoiceField(required=False, choices=[(name, name) for name in catalogue.GAPS])
    others = NamesField("Others, one a line", "turning meeting recordings into notes")


class ClockForm(SettingsForm):
    class Meta:
        model = Preferences
        fields = ["time_zone", "cycle_time"]
        labels = {"cycle_time": "Prepare my brief at"}
        widgets = {"time_zone": TimeZoneSelect, "cycle_time": CLOCK}
