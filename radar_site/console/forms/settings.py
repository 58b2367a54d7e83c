"""The settings pages' forms. Each edits some fields of one single-row table."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms

from digests.models import Publication
from radar_site.console.forms.widgets import TimeZoneSelect, lines
from radar_site.core.claude import prices
from radar_site.core.models import ClaudeSettings, Preferences
from stories.models import Rubric, Voice


class Group(NamedTuple):
    title: str
    about: str
    names: str


def _names(groups: list[Group]) -> list[str]:
    return [name for group in groups for name in group.names.split()]


class SettingsForm(forms.ModelForm):
    groups: list[Group]

    def __init__(self, data: Any = None) -> None:
        super().__init__(data, instance=self._meta.model.load())
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> dict[str, Any]:
        """A field that was left as the page showed it keeps its stored value, which may be newer."""
        super().clean()
        return {
            name: value if name in self.changed_data else self.initial[name]
            for name, value in self.cleaned_data.items()
        }

    def grouped(self) -> Iterator[tuple[Group, list[forms.BoundField]]]:
        for group in self.groups:
            yield group, [self[name] for name in group.names.split()]

    def store(self) -> None:
        """Only what was changed, since a worker may be writing the row's other fields."""
        self.instance.save(update_fields=self.changed_data)


RANKING = [
    Group("Words", "Whole words only, so “mac” does not match “machine”.", "watch mute"),
    Group(
        "What counts",
        "Each item gets a mark from 0 to 5 on five things. Its score is the sum of each mark times the weight here.",
        "fit_weight integration_weight ease_weight novelty_weight maturity_weight",
    ),
    Group(
        "How much reaches you",
        "An item that scores between the two totals is only mentioned.",
        "drop_below pick_above stories_per_digest mentions_per_digest trials_per_cycle",
    ),
    Group("Stories that you leave undecided", "They lose freshness, then move to the archive.", "decay stale_below"),
]


class RankingForm(SettingsForm):
    groups = RANKING

    class Meta:
        model = Rubric
        fields = _names(RANKING)
        labels = {
            "watch": "Watch list",
            "mute": "Mute list",
            "drop_below": "Drop under",
            "pick_above": "Pick over",
            "trials_per_cycle": "Sandbox trials per run",
            "decay": "Freshness kept each period",
            "stale_below": "Archive under",
        }
        widgets = {"watch": lines(4), "mute": lines(4)}


SCHEDULE = [
    Group(
        "The daily run",
        "It tries the best tools, writes the stories and leaves your brief. A computer that was asleep catches up.",
        "time_zone cycle_time cycles_per_day",
    ),
    Group("Digests", "", "period week_ends_on"),
    Group("Through the day", "Each source’s tier is set on its own page.", "tier_a_minutes tier_b_minutes"),
]
CLOCK = forms.TimeInput({"type": "time"}, format="%H:%M")


class ScheduleForm(SettingsForm):
    groups = SCHEDULE

    class Meta:
        model = Preferences
        fields = _names(SCHEDULE)
        labels = {"cycle_time": "Run at", "cycles_per_day": "Runs a day", "week_ends_on": "A week ends on"}
        widgets = {"time_zone": TimeZoneSelect, "cycle_time": CLOCK}


VOICE = [Group("Your voice", "Claude follows this when it writes.", "style banned_words stories_per_day daily_feature")]


class VoiceForm(SettingsForm):
    groups = VOICE

    class Meta:
        model = Voice
        fields = _names(VOICE)
        widgets = {"style": lines(4), "banned_words": lines(5)}


CLAUDE = [
    Group(
        "Models",
        "Haiku is the cheapest, Sonnet writes well, and Opus costs the most.",
        "triage_model writer_model critic_model verifier_model search_model",
    ),
    Group("Spending", "The caps themselves are under Connections.", "weekend_percent searches_per_day extra_prices"),
]


class ClaudeForm(SettingsForm):
    groups = CLAUDE
    suggestions = list(prices.LISTED)

    class Meta:
        model = ClaudeSettings
        fields = _names(CLAUDE)
        labels = {
            "triage_model": "Ranks the news",
            "writer_model": "Writes",
            "critic_model": "Reviews drafts",
            "verifier_model": "Checks claims",
            "search_model": "Searches the web",
        }
        widgets = {"extra_prices": lines(2)} | {name: forms.TextInput({"list": "suggestions"}) for name in labels}


NEWSLETTER = [
    Group("What readers see", "", "name description footer"),
    Group("Mail", "The mail server is set up under Connections.", "from_address editor_address mails_per_hour"),
    Group("Without you", "Normally nothing is public until you publish it.", "unattended"),
]


class NewsletterForm(SettingsForm):
    groups = NEWSLETTER

    class Meta:
        model = Publication
        fields = _names(NEWSLETTER)
        widgets = {"description": lines(2), "footer": lines(2)}


OUTPUTS = [
    Group(
        "Your brief",
        "The same channels tell you of a failed run, a spent budget or a breaking release.",
        "brief_by_mail brief_to_slack brief_to_webhook brief_to_memory",
    ),
    Group("Memory server", "The defaults suit the MCP project’s own memory server.", "memory_tool memory_arguments"),
    Group("Published digests, as files", "Leave a field empty to do without.", "markdown_folder"),
    Group("Your own site", "", "site_repo site_repo_folder static_folder static_url"),
]


class OutputsForm(SettingsForm):
    groups = OUTPUTS

    class Meta:
        model = Publication
        fields = _names(OUTPUTS)
        widgets = {"memory_arguments": lines(3)}
