import pytest

from digests import composing, editions, publishing
from digests.models import Digest, Entry
from radar_site.core.errors import RadarError
from stories import decisions
from stories.models import Story
from tests.digests.samples import approved, draft, layout, publish
from tests.factories import make_story, make_trial


def entry(title):
    return Entry.objects.get(title=title)


def five():
    for score, title in enumerate("EDCBA", 40):
        approved(title, score=score)
    return draft()


def test_only_approved_stories_are_published_and_their_text_is_frozen():
    make_story("Undecided")
    story = approved("Kiln")
    digest = publish()
    Story.objects.update(title="Changed")
    assert layout(editions.public(digest)) == {"top": ["Kiln"]}
    story.refresh_from_db()
    assert story.status == "published"


def test_publishing_nothing_is_refused():
    make_story()
    with pytest.raises(RadarError, match="nothing to publish"):
        publish()


def test_a_second_click_publishes_nothing_more():
    approved()
    first, second = draft(), draft()
    publishing.publish(first, "ada")
    approved("Later")
    with pytest.raises(RadarError, match="already been published"):
        publishing.publish(second, "ada")


def test_a_stale_preview_cannot_publish_text_that_it_never_showed():
    story = approved()
    seen = editions.public(draft()).fingerprint
    decisions.edit(story, "bo", revision=None, title="Other words", summary="")
    with pytest.raises(RadarError, match="changed since you previewed"):
        publishing.publish(composing.current_draft(), "ada", seen=seen)
    assert publishing.publish(draft(), "ada", seen=editions.public(draft()).fingerprint).status == "published"


def test_digests_of_one_day_and_stories_of_one_title_get_their_own_permalinks():
    first, second = publish("Kiln 2.0", "Kiln 2.0", "日本語"), publish("Loom")
    assert second.slug == f"{first.slug}-2"
    assert [entry.slug for entry in first.entries.all()] == ["kiln-2-0", "kiln-2-0-2", "story"]


def test_the_editors_order_survives_later_approvals():
    five()
    publishing.move_entry(entry("C"), -1)
    publishing.move_entry(entry("A"), -1)
    publishing.move_entry(entry("D"), 1)
    approved("Best", score=55)
    assert layout(editions.public(publish())) == {"top": ["A", "C", "B"], "launches": ["E", "D", "Best"]}


def test_the_top_section_never_holds_more_than_three():
    current = five()
    publishing.place_entry(entry("E"), "top")
    assert layout(editions.public(current)) == {"top": ["A", "B", "E"], "launches": ["C", "D"]}


def test_an_entry_cannot_be_placed_in_a_section_that_tells_of_the_stack():
    five()
    with pytest.raises(RadarError, match="no such section"):
        publishing.place_entry(entry("E"), "equivalent")


def test_a_pick_that_then_fails_its_trial_leaves_the_top():
    five()
    publishing.move_entry(entry("B"), -1)
    Story.objects.filter(title="B").update(trial=make_trial(verdict="blocked"))
    assert layout(editions.public(draft())) == {"top": ["A", "C", "D"], "launches": ["E"], "skip": ["B"]}


def test_a_removed_entry_waits_for_the_next_digest():
    five()
    publishing.remove_entry(entry("A"))
    publishing.remove_entry(entry("B"))
    publishing.restore_entry(entry("B"))
    assert layout(editions.public(publish())) == {"top": ["B", "C", "D"], "launches": ["E"]}
    assert layout(editions.public(draft())) == {"top": ["A"]}


def test_a_published_digest_cannot_be_rearranged():
    publish("A")
    with pytest.raises(RadarError, match="already been published"):
        publishing.remove_entry(entry("A"))


@pytest.mark.parametrize(("killed", "headline"), [(False, "Kiln and Loom"), (True, "Kiln")])
def test_claudes_opening_is_published_only_with_every_story_that_it_was_shown(killed, headline):
    approved("Kiln")
    loom = approved("Loom")
    marks = [editions.text_mark(item) for item in editions.public(draft()).items]
    Digest.objects.update(headline="Kiln and Loom", opening="Loom weaves.", opening_stories=marks)
    if killed:
        decisions.kill(loom, "ada")
    edition = editions.public(publish())
    assert (edition.headline, bool(edition.opening)) == (headline, not killed)


def test_saving_the_suggested_headline_does_not_keep_a_removed_storys_title():
    approved("Kiln")
    approved("Loom")
    publishing.edit_draft(draft(), headline="Kiln · Loom", opening="Hello.", share_stack_notes=False)
    publishing.remove_entry(entry("Loom"))
    edition = editions.public(publish())
    assert (edition.headline, edition.opening) == ("Kiln", "Hello.")


def test_bulk_approval_takes_sound_mentions_and_nothing_else():
    make_story("Mention", is_pick=False)
    make_story("Doubtful", is_pick=False, verification="failed")
    make_story("Alert", is_pick=False, breaking=True)
    make_story("Pick")
    assert publishing.approve_mentions("ada") == 1
    assert layout(editions.public(draft())) == {"mentioned": ["Mention"]}


@pytest.mark.parametrize(
    ("change", "said"), [({"note": " "}, "needs a note"), ({"title": ""}, "title"), ({"url": "javascript:x"}, "web")]
)
def test_a_bad_correction_changes_nothing(change, said):
    publish("Kiln")
    with pytest.raises(RadarError, match=said):
        publishing.correct(entry("Kiln"), "ada", **{"note": "Typo.", "title": "Klin", "summary": "", **change})
    assert entry("Kiln").corrections == []


def test_the_command_shows_the_preview_and_publishes_only_on_yes(command):
    approved("Kiln")
    with pytest.raises(RadarError, match="Nothing was published"):
        command("publish", input="n\n")
    assert not Digest.objects.public().exists()
    result = command("publish", input="y\n")
    assert "Kiln fires builds." in result.stderr
    assert result.stdout.strip().endswith(Digest.objects.public().get().get_absolute_url())


def test_the_admin_previews_before_it_publishes(admin_client):
    approved("Kiln")
    chosen = {"action": "publish", "_selected_action": draft().pk}
    preview = admin_client.post("/admin/digests/digest/", chosen)
    assert "Kiln fires builds." in preview.text
    assert not Digest.objects.public().exists()
    admin_client.post("/admin/digests/digest/", {**chosen, "seen": preview.context["edition"].fingerprint})
    assert Digest.objects.public().exists()
