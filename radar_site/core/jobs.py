from collections.abc import Callable

from django_q.tasks import async_task


def enqueue(job: Callable[..., object], *args: int | str) -> None:
    """Hand a module-level function to the workers. It may run twice.

    The queue is a table, so a job commits or rolls back with the caller's transaction.
    """
    async_task(f"{job.__module__}.{job.__name__}", *args)
