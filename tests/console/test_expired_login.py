"""Without JavaScript, the page that held the text is gone by the time that Radar asks for the password."""

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile

from stories.models import Story
from tests.factories import make_story

TYPED = 'Fires <b>"builds"</b> & more.\n\nCafé = 100%'


@pytest.fixture
def expired(editor):
    editor.open(f"/console/?story={make_story().pk}&edit=summary")
    editor.client.handler.enforce_csrf_checks = True
    Session.objects.all().delete()
    return editor


def sign_in(editor, password="password"):
    return editor.press("Sign in", username="admin", password=password)


def test_typed_text_is_saved_after_signing_in_again(expired):
    assert "login has expired" in expired.press("Save", text=TYPED, status=403).text()
    sign_in(sign_in(expired, "mistyped"))
    assert Story.objects.get().summary != TYPED
    expired.press("Send it now")
    assert Story.objects.get().summary == TYPED


def test_the_text_goes_to_no_other_site(expired):
    expired.press("Save", text=TYPED, status=403)
    expired.press("Sign in", username="admin", password="password", next="https://elsewhere.example/")
    assert expired.page.css_first("form").attrs["action"] == "/console/"


def test_a_password_is_not_carried_along(client, db):
    reply = client.post("/admin/password_change/", {"new_password1": "plum-tractor-seven"}, follow=True)
    assert "plum-tractor-seven" not in reply.text
    assert reply.request["PATH_INFO"] == "/console/login/"


def test_a_form_with_a_file_is_not_offered_again_without_it(client, db):
    reply = client.post("/console/welcome/", {"tools": "uv", "file": SimpleUploadedFile("uv.lock", b"version = 1")})
    assert reply.url == "/console/login/?next=/console/welcome/"


def test_the_page_that_holds_the_text_is_not_stored(client, db):
    assert "no-store" in client.post("/console/stack/", {"name": "Kiln"})["Cache-Control"]
