import click

from radar_site.console.cli import ACTOR
from radar_site.core.errors import RadarError
from radar_site.core.text import one_line
from stories import adoption, decisions
from stories.models import Story

story_id = click.argument("story_id", metavar="ID", type=int)


def _story(pk: int) -> Story:
    story = Story.objects.filter(pk=pk).first()
    if story is None:
        raise RadarError(f"There is no story {pk}. `radar export stories` lists them.")
    return story


@click.command()
@story_id
@click.option("--override", default="", metavar="REASON", help="Approve it although a check failed.")
def approve(story_id: int, override: str) -> None:
    """Approve a story for the next digest."""
    story = _story(story_id)
    try:
        decisions.approve(story, ACTOR, override=override)
    except decisions.NeedsOverride as error:
        raise RadarError(f"{error} Use --override REASON.") from None
    click.echo(f"Approved: {one_line(story.title)}")


@click.command()
@story_id
@click.option("--reason", default="", help="Why, for the record.")
def kill(story_id: int, reason: str) -> None:
    """Keep a story out of every digest."""
    story = _story(story_id)
    decisions.kill(story, ACTOR, reason=reason)
    click.echo(f"Killed: {one_line(story.title)}")


@click.command()
@story_id
@click.option("--close-gap", is_flag=True, help="Also close the gap that it fills.")
def adopted(story_id: int, close_gap: bool) -> None:
    """Add a story's tool to your stack. On an alert, say that you upgraded."""
    story = _story(story_id)
    click.echo(adoption.adopt(story, ACTOR, close_gap=close_gap).reason)
    if gap := adoption.gap_to_close(story):
        click.echo(f"It fills the gap “{gap}”, which you can close on the console's stack page.", err=True)
