"""Prepares a trainer's next batches on other threads while it learns from the present one."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Batch = TypeVar("_Batch")


def prefetch(
    prepare: Callable[[_Item], _Batch], items: Iterable[_Item], *, threads: int, ahead: int
) -> Generator[_Batch, None, None]:
    """`prepare(item)` for each item, in order, with at most `ahead` more under way.

    With no `threads`, each is prepared on the caller's thread when it is asked for. The batches are
    the same either way, provided that `prepare` takes its random numbers from the item alone.
    A caller that stops early waits only for the batches that have been started.
    """
    if threads == 0:
        yield from map(prepare, items)
        return
    pool = ThreadPoolExecutor(threads)
    pending = deque[Future[_Batch]]()
    try:
        for item in items:
            pending.append(pool.submit(prepare, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
