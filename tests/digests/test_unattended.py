from digests import editions, publishing, unattended
from digests.models import Digest
from radar_site.core.models import Preferences
from stories.models import Story
from tests.digests.samples import approved, configure, draft, publish
from tests.factories import make_story, make_trial


def published():
    return [[item.title for item in editions.public(digest).items] for digest in Digest.objects.public().reverse()]


def test_it_is_off_by_default(step):
    make_story(verification="passed")
    unattended.after_cycle(step)
    assert published() == []


def test_only_stories_whose_every_check_passed_go_out(step):
    configure(unattended=True)
    make_story("Sound", verification="passed", stack_note="Private.")
    for verification in ("pending", "partial", "failed"):
        make_story(verification, verification=verification)
    make_story("Alert", verification="passed", breaking=True)
    make_story("Broken", verification="passed", trial=make_trial(verdict="failed"))
    make_story("Malware", verification="passed", trial=make_trial(verdict="blocked"))
    make_story("Killed", verification="passed", status="killed")
    approved("Overridden", verification="failed")
    approved("Held back", verification="passed")
    publishing.remove_entry(draft().entries.get(title="Held back"))
    Digest.objects.update(share_stack_notes=True)
    unattended.after_cycle(step)
    assert published() == [["Sound"]]
    assert not Digest.objects.public().get().share_stack_notes
    assert Story.objects.get(title="Overridden").status == "approved"


def test_nothing_is_published_when_no_story_passed(step):
    configure(unattended=True)
    approved(verification="partial")
    assert "Nothing to publish" in unattended.after_cycle(step).summary
    assert published() == []


def test_it_adds_no_second_digest_to_a_day_on_which_the_editor_published(step):
    configure(unattended=True)
    publish("By hand")
    make_story(verification="passed")
    unattended.after_cycle(step)
    assert published() == [["By hand"]]


def test_a_weekly_digest_goes_out_once_on_its_day_or_after_sleeping_through_it(step, time_machine):
    configure(unattended=True)
    Preferences.objects.update_or_create(defaults={"period": "week", "week_ends_on": 4})
    for day in (6, 8, 8, 9, 16, 17, 22):
        time_machine.move_to(f"2027-01-{day:02} 03:00 +0000")
        make_story(verification="passed")
        unattended.after_cycle(step)
    assert [digest.date.day for digest in Digest.objects.public().reverse()] == [8, 16, 22]
