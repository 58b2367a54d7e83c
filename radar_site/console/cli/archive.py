import click
from django.utils import timezone

from radar_site.console.cli import ACTOR
from radar_site.core.errors import RadarError
from radar_site.core.models import Preferences
from radar_site.core.text import one_line
from sources.models import Candidate
from stories import why as explaining
from stories.models import Story


@click.command()
@click.argument("url")
@click.option("--promote", is_flag=True, help="Put it in the queue as a pick, whatever became of it.")
def why(url: str, promote: bool) -> None:
    """Say what became of a link."""
    if promote:
        from stories import promotion

        promotion.complete(promotion.add_url(url, ACTOR).pk)
    with timezone.override(Preferences.load().zone):
        found = explaining.explain(url)
    click.echo(one_line(f"{found.headline}: {found.candidate or found.url}"))
    for detail in found.details:
        click.echo(f"  {one_line(detail)}")
    for line in found.lines:
        click.echo(f"  {line.label:<18} {line.mark} x {line.weight}  {one_line(line.note)}".rstrip())
    if found.story:
        click.echo(f"  Its story's id is {found.story.pk}.")
    if found.can_promote:
        click.echo("Add --promote to make it a pick.", err=True)


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 100_000), default=20, show_default=True, help="The most results.")
def search(words: tuple[str, ...], limit: int) -> None:
    """Search the archive: stories, then all else that was scanned, newest first."""
    text = one_line(" ".join(words))
    if not any(character.isalnum() for character in text):
        raise RadarError("Give a word or two to search for.")
    stories = Story.objects.search(text).order_by("-id")[: limit + 1]
    found = [(each.created_at, f"{each.status} #{each.pk}", each.title, each.url) for each in stories]
    others = Candidate.objects.search(text).exclude(pk__in=[story.candidate_id for story in stories]).order_by("-id")
    found += others.values_list("published_at", "state", "title", "url")[: limit + 1 - len(found)]
    zone = Preferences.load().zone
    for moment, *columns in found[:limit]:
        click.echo("\t".join([f"{moment.astimezone(zone):%Y-%m-%d}", *map(one_line, columns)]))
    if not found:
        click.echo(f"Nothing has every word of “{text}”.", err=True)
    elif len(found) > limit:
        click.echo(f"These are the first {limit}. Raise --limit for more.", err=True)
