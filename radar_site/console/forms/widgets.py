from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

REGIONS = ("Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


@cache
def _zones() -> frozenset[str]:
    return frozenset(["UTC", *(name for name in available_timezones() if name.startswith(REGIONS))])


class TimeZoneSelect(forms.Widget):
    """Django's own select renders a template for each option, which is slow for some five hundred."""

    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        zones = sorted(_zones() | {value or "UTC"})
        options = ((zone, " selected" * (zone == value), zone.replace("_", " ")) for zone in zones)
        return format_html(
            '<select name="{}"{}>{}</select>',
            name,
            flatatt({**(attrs or {}), "data-guess-zone": self.attrs.get("data-guess-zone", False)}),
            format_html_join("", '<option value="{}"{}>{}</option>', options),
        )


def lines(rows: int, placeholder: str = "") -> forms.Textarea:
    return forms.Textarea({"rows": rows, "placeholder": placeholder or False})
