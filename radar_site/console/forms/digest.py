from django import forms

from radar_site.console.forms.widgets import lines


class OpeningForm(forms.Form):
    headline = forms.CharField(
        max_length=200, required=False, help_text="Also the mail’s subject. Leave it empty, and Radar makes one."
    )
    opening = forms.CharField(required=False, widget=lines(3))
    share_stack_notes = forms.BooleanField(
        label="Share my stack notes",
        required=False,
        help_text="Readers of this digest would see your notes, your alerts and what you already have.",
    )


class CorrectionForm(forms.Form):
    title = forms.CharField(widget=lines(1))
    url = forms.CharField(label="Link", widget=lines(1))
    summary = forms.CharField(label="Text", required=False, widget=lines(7))
    feature = forms.CharField(label="The feature", required=False, widget=lines(14))
    note = forms.CharField(
        label="What was wrong?", widget=lines(2), help_text="Readers see this note under the story, with today’s date."
    )
