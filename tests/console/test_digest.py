import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from digests import composing
from digests.models import Digest, Entry, Publication, Subscriber
from stories import decisions
from stories.models import Story
from tests.factories import make_story

PUBLIC, BRIEF = "[aria-labelledby=public-edition]", "[aria-labelledby=editors-edition]"


@pytest.fixture
def builder(editor):
    for title, score in (("Anvil", 50), ("Bellows", 45)):
        decisions.approve(make_story(title, score=score, stack_note="A private note."), "editor")
    return editor.open("/console/digest/")


@pytest.fixture
def outbox(settings, tmp_path, db):
    settings.RADAR_SMTP_URL, settings.RADAR_PUBLIC_URL = f"file://{tmp_path}/outbox", "https://radar.example"
    Publication.objects.update_or_create(pk=1, defaults={"from_address": "radar@example.org"})
    Subscriber.objects.create(key="1", email="reader@example.org")
    return lambda: "".join(path.read_text() for path in (tmp_path / "outbox").glob("*"))


def confirmation(editor):
    return editor.open(f"/console/digest/{composing.current_draft().pk}/publish/")


def test_both_editions_are_shown_with_the_number_of_recipients(outbox, builder):
    make_story("Undecided")
    builder.open(builder.url)
    assert "2 stories · 1 recipient" in builder.text()
    for private in ("A private note.", "Undecided"):
        assert private in builder.text(BRIEF)
        assert private not in builder.text(PUBLIC)


def test_entries_are_reordered_moved_left_out_and_put_back(builder):
    assert builder.press("↓").texts(".entry > p") == ["Bellows", "Anvil"]
    assert "Papers" in builder.press("Move to Papers").text(PUBLIC)
    assert "Anvil" not in builder.press("Leave out").text(PUBLIC)
    assert "Anvil" in builder.press("Put back").text(PUBLIC)


def test_the_editors_words_and_shared_notes_reach_the_public_edition(builder):
    builder.press("Save", headline="Two tools", share_stack_notes="on")
    assert "Two tools" in builder.text(PUBLIC)
    assert "A private note." in builder.text(PUBLIC)


def test_mentions_are_approved_together(builder):
    make_story("Tongs", is_pick=False, score=25)
    assert "Tongs" in builder.open(builder.url).press("Approve the best mentions").text(PUBLIC)


def test_a_test_copy_is_sent_once_by_a_worker(outbox, builder, jobs):
    builder.press("Send", address="me@example.org")
    jobs.extend(list(jobs))
    jobs.run()
    assert outbox().count("To: me@example.org") == 1
    assert "Sent to me@example.org" in builder.open(builder.url).text("#tested-copy")


def test_publishing_mails_the_subscribers_and_shows_how_it_went(outbox, builder, jobs):
    confirmation(builder).press("Publish now")
    jobs.run()
    assert "To: reader@example.org" in outbox()
    assert builder.open(builder.url).text("#sending .facts") == "Sent1"


def test_a_digest_can_be_published_without_mail_and_mailed_later(outbox, builder, jobs):
    confirmation(builder).press("Publish now", mail=None)
    jobs.run()
    assert not outbox()
    builder.press("Mail it to 1 subscriber").press("Pause").press("Carry on sending")
    jobs.run()
    assert "To: reader@example.org" in outbox()


def test_what_changed_after_the_preview_is_not_published(builder):
    confirmation(builder)
    decisions.approve(make_story("Late"), "another")
    assert "changed since you previewed" in builder.press("Publish now").told
    assert not Digest.objects.public().exists()


def test_publishing_twice_publishes_once(builder):
    shown = confirmation(builder).page
    builder.press("Publish now").page = shown
    decisions.approve(make_story("Late"), "another")
    assert "already been published" in builder.press("Publish now").told
    assert Story.objects.get(title="Late").status == "approved"


def test_a_published_story_is_corrected_and_its_digest_withdrawn(builder, client):
    link = confirmation(builder).press("Publish now").page.css_first("a[href$='/correct/']").attrs["href"]
    builder.open(link).press("Publish the correction", summary="It costs money.", note="It is not free.")
    assert "It is not free." in client.get("/latest", follow=True).text
    builder.press("Withdraw it")
    assert "Anvil" not in client.get("/feed.xml").text


def test_a_published_feature_is_corrected(builder):
    Story.objects.update(feature="It is free.")
    link = confirmation(builder).press("Publish now").page.css_first("a[href$='/correct/']").attrs["href"]
    builder.open(link).press("Publish the correction", feature="It costs money.", note="It is not free.")
    assert sorted(Entry.objects.values_list("feature", flat=True)) == ["It costs money.", "It is free."]


def test_subscribers_are_imported_unsubscribed_erased_and_exported(editor):
    upload = SimpleUploadedFile("list.csv", b"email\nada@example.org\nbo@example.org\ncy@example.org\n")
    assert "3 subscribed" in editor.open("/console/digest/subscribers/").press("Import", file=upload).text()
    assert "1 subscribed" in editor.press("Unsubscribe bo@").press("Erase", address="cy@example.org").text()
    exported = b"".join(editor.client.get("/console/digest/subscribers/export/").streaming_content)
    assert b"ada@example.org" in exported
    assert b"cy@example.org" not in exported
