"""Tells a user how far a long run has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = bool | Callable[[int, int], object]


@contextmanager
def reporting(progress: Progress, total: int) -> Iterator[Callable[[int], object]]:
    """Gives a function that takes the number of steps done so far."""
    if callable(progress):
        yield lambda done: progress(done, total)
    elif progress:
        from tqdm import tqdm

        with tqdm(total=total, unit="step") as bar:
            yield lambda done: bar.update(done - bar.n)
    else:
        yield lambda done: None
