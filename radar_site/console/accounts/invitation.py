"""The one-time link for creating the editor's account. It works only while there is no account."""

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from radar_site.core import links


def _token() -> str:
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]


def is_open() -> bool:
    return not User.objects.exists()


def accepts(token: str) -> bool:
    return constant_time_compare(token, _token()) and is_open()


def link() -> str:
    return links.absolute(reverse("console:setup", args=[_token()]))
