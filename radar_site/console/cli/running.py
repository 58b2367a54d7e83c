import click

from radar_site.console import pipeline
from radar_site.core.errors import RadarError
from radar_site.core.models import Run


def _step_names(ctx: click.Context, option: click.Parameter, text: str | None) -> list[str]:
    names = [name.strip().lower() for name in text.split(",")] if text is not None else []
    if unknown := [name for name in names if name not in pipeline.STEPS]:
        raise click.BadParameter(f"there is no step {unknown[0]!r}. Choose from {', '.join(pipeline.STEPS)}.")
    return names


@click.command()
@click.option("--only", metavar="STEP,...", callback=_step_names, help=f"Any of {', '.join(pipeline.STEPS)}.")
@click.option("--resume", metavar="RUN", type=int, help="Go on from where this run stopped.")
def now(only: list[str], resume: int | None) -> None:
    """Run one cycle in the foreground."""
    if resume is None:
        run = pipeline.run_now(only or pipeline.ON_REQUEST)
    elif only:
        raise click.UsageError("Give --only or --resume, not both: a resumed run keeps its own steps.")
    elif earlier := Run.objects.filter(pk=resume).first():
        run = pipeline.resume_now(earlier)
    else:
        raise RadarError(f"There is no run {resume}.")
    if not run.succeeded:
        last = [step for step in run.steps.all() if step.finished_at and not step.succeeded][-1]
        raise RadarError(f"{run} {run.status} at {last.name}: {last.summary} Go on with `radar now --resume {run.pk}`.")
    click.echo(f"{run}: {run.get_status_display().lower()}. {run.steps.all().reverse()[0].summary}")
