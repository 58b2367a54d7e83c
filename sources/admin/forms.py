import re
from typing import Any

from django import forms

from radar_site.core.errors import RadarError
from sources import drafts
from sources.kinds import KINDS
from sources.kinds.page import check_selector
from sources.models import Source

WIDE = {"class": "vLargeTextField"}
SELECTOR_HELP = "Optional. For a web page, a CSS selector such as “article h2 a”. For a sitemap, a path such as /blog/."


def _recognised(typed: str) -> Source:
    if not re.search(r"\w[./:]\S", typed):
        raise RadarError("That is not a web address. For a search or a mail folder, choose its kind below.")
    return drafts.recognise(typed)


def _drafted(form: forms.BaseForm, kind: str) -> Source:
    """The unsaved source that a form describes. A secret address is taken out of the form, to be shown no more."""
    typed, selector = form.cleaned_data["target"], form.cleaned_data.get("selector", "")
    try:
        source = drafts.draft(kind, typed) if kind else _recognised(typed)
    except RadarError as error:
        if kind and KINDS[kind].secret:
            _show_target(form, "")
        raise forms.ValidationError({"target": str(error)}) from None
    if source.secret_url:
        _show_target(form, source.target)
    if selector and not kind and source.kind == "feed":
        source.kind = "page"
    source.selector = selector if source.kind in ("page", "sitemap") else ""
    try:
        if source.selector and source.kind == "page":
            check_selector(source.selector)
    except RadarError as error:
        raise forms.ValidationError({"selector": str(error)}) from None
    return source


def _show_target(form: forms.BaseForm, target: str) -> None:
    form.data = {**dict(form.data.items()), "target": target}


class FindForm(forms.Form):
    target = forms.CharField(
        label="Address or search",
        required=False,
        widget=forms.TextInput({**WIDE, "autofocus": True, "autocomplete": "off"}),
        help_text="Paste any address: a blog, a feed, a repository, a channel, a profile. To search, choose a kind.",
    )
    kind = forms.ChoiceField(
        required=False, choices=[("", "Find it for me"), *((name, kind.label) for name, kind in KINDS.items())]
    )
    selector = forms.CharField(label="Only this part", required=False, max_length=300, help_text=SELECTOR_HELP)

    def clean(self) -> dict[str, Any]:
        if "target" in self.cleaned_data:
            kind, typed = self.cleaned_data.get("kind", ""), self.cleaned_data["target"]
            # An address may not say which channel it is, until its page has been read.
            if kind == "youtube" and re.match(r"@|.*youtu\.?be", typed):
                kind, self.cleaned_data["target"] = "", re.sub("^@", "youtube.com/@", typed)
            self.cleaned_data["source"] = _drafted(self, kind)
        return self.cleaned_data

    def show(self, source: Source) -> None:
        self.data = {"target": source.target, "kind": source.kind}


class FollowForm(forms.ModelForm):
    draft = forms.CharField(widget=forms.HiddenInput)

    class Meta:
        model = Source
        fields = ("name", "tier", "folder")
        widgets = {"name": forms.TextInput(WIDE)}


class SourceForm(forms.ModelForm):
    """The target and selector are not model fields here, since changing them goes through `adding.retarget`."""

    target = forms.CharField(label="Address or search", required=False, widget=forms.TextInput(WIDE))
    selector = forms.CharField(label="Only this part", required=False, max_length=300, help_text=SELECTOR_HELP)

    class Meta:
        model = Source
        fields = ("name", "tier", "folder", "enabled")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.drafted: Source | None = None
        self.fields["target"].help_text = KINDS[self.instance.kind].hint
        # A declared field stays in the form even when the page leaves it out, and would then count as emptied.
        for name in ("target", "selector"):
            self.fields[name].disabled = name not in (self._meta.fields or ())

    def clean(self) -> dict[str, Any]:
        if "target" in self.cleaned_data and {"target", "selector"} & set(self.changed_data):
            self.drafted = source = _drafted(self, self.instance.kind)
            if Source.objects.filter(kind=source.kind, target=source.target).exclude(pk=self.instance.pk).exists():
                raise forms.ValidationError({"target": "Another of your sources already follows that."})
        # Left in, they would be copied to the instance as they were typed.
        return {name: value for name, value in self.cleaned_data.items() if name not in ("target", "selector")}


class OpmlForm(forms.Form):
    file = forms.FileField(label="OPML file", help_text="The export of any feed reader.")
