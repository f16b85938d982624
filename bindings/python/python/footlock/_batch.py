"""Many clips at once, on every core."""
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, TypeVar, overload

from numpy.typing import NDArray

from ._clip import Clip, Fixed, from_arrays, from_motion, open
from ._motion import Motion
from ._options import File
from ._report import Report

Input = Clip | Motion | File | NDArray[Any] | Mapping[str, Any]
_Result = TypeVar("_Result")
# A thread only hands clips to the library's own, so a spare one keeps a core busy while another waits for the GIL.
_THREADS_PER_CORE = 2


def _opened(item: Input, options: dict[str, Any]) -> Clip:
    if isinstance(item, Clip):
        return item.using(**options)
    if isinstance(item, Motion):
        return from_motion(item, **options)
    if isinstance(item, str | os.PathLike):
        return open(item, **options)
    return from_arrays(item, **options)


def _each(work: Callable[[Clip], _Result], items: Iterable[Input], keep_going: bool, options: dict[str, Any]) -> list[Any]:
    if isinstance(items, str | os.PathLike | Mapping):
        raise TypeError("expected a list of clips, files or arrays, not one")

    def attempt(numbered: tuple[int, Input]) -> _Result | Exception:
        index, item = numbered
        try:
            return work(_opened(item, options))
        except (OSError, ValueError) as error:
            error.add_note(f"in item {index} of the batch")
            if keep_going:
                return error
            raise

    # An error or Ctrl-C cancels the items that have not started.
    with ThreadPoolExecutor(_THREADS_PER_CORE * (os.cpu_count() or 1)) as threads:
        return list(threads.map(attempt, enumerate(items)))


def _reports(clip: Clip) -> list[Report]:
    clips = clip.split()
    if len(clips) < 2:
        return [clip.check()]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(Clip.check, clips))


@overload
def check_all(items: Iterable[Input], *, keep_going: Literal[False] = False, **options: Any) -> list[Report]: ...
@overload
def check_all(items: Iterable[Input], *, keep_going: Literal[True], **options: Any) -> list[Report | Exception]: ...
def check_all(items: Iterable[Input], *, keep_going: bool = False, **options: Any) -> list[Any]:
    """Checks clips, files or arrays on every core, and gives their reports in order.

    An item of many clips gives a report for each. The first error is raised; with `keep_going`, each stands in its item's place.
    """
    checked = _each(_reports, items, keep_going, options)
    return [report for item in checked for report in (item if isinstance(item, list) else [item])]


@overload
def fix_all(items: Iterable[Input], *, keep_going: Literal[False] = False, **options: Any) -> list[Fixed]: ...
@overload
def fix_all(items: Iterable[Input], *, keep_going: Literal[True], **options: Any) -> list[Fixed | Exception]: ...
def fix_all(items: Iterable[Input], *, keep_going: bool = False, **options: Any) -> list[Any]:
    """Like `check_all`, and fixes them. An item of many clips gives one result, which has them all."""
    return _each(Clip.fix, items, keep_going, options)
