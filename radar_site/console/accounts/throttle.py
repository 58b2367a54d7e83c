"""Slow down password guessing, in the database so that every web process counts together."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from radar_site.core.models import LoginAttempt

WINDOW = timedelta(minutes=15)
TRIES_PER_ADDRESS = 5
# Higher, so that one stranger can't lock the editor out.
TRIES_PER_ACCOUNT = 30


def _hash(text: str) -> str:
    return salted_hmac("login", text.casefold(), algorithm="sha256").hexdigest()


def _address(request: HttpRequest) -> str:
    address: str = request.META.get("REMOTE_ADDR", "")
    if settings.SECURE_PROXY_SSL_HEADER:
        # Only the last entry is the proxy's own word; the client may have sent the others.
        address = request.headers.get("X-Forwarded-For", address).rsplit(",", 1)[-1].strip()
    return _hash(address)


def admit(request: HttpRequest, username: str) -> bool:
    """Count an attempt before its password is checked, so that parallel guesses are counted too."""
    LoginAttempt.objects.filter(created_at__lt=timezone.now() - WINDOW).delete()
    attempt = LoginAttempt.objects.create(address=_address(request), username=_hash(username))
    if (
        LoginAttempt.objects.filter(address=attempt.address).count() <= TRIES_PER_ADDRESS
        and LoginAttempt.objects.filter(username=attempt.username).count() <= TRIES_PER_ACCOUNT
    ):
        return True
    attempt.delete()
    return False


def forgive(request: HttpRequest, username: str) -> None:
    LoginAttempt.objects.filter(address=_address(request), username=_hash(username)).delete()
