"""The views' one cache: a dict, `view.memo`, that all views of one fit share.

Nothing kept may refer to a view. With no cycle of references, a large fit is freed as soon as the next edit
replaces it.
"""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, cast

type Memo = dict[Hashable, Any]


def per_fit[Function: Callable[..., Any]](compute: Function) -> Function:
    """Keeps `compute(view, *key)` until the next fit. It must not read the zoom or an option of the stage."""

    @wraps(compute)
    def kept(view: Any, *key: Hashable) -> Any:
        if (compute, key) not in view.memo:
            view.memo[compute, key] = compute(view, *key)
        return view.memo[compute, key]

    return cast(Function, kept)


def per_zoom[Function: Callable[..., Any]](compute: Function) -> Function:
    """As `per_fit`, for shapes that are cut to the screen. Only those for the latest zoom are kept."""

    @wraps(compute)
    def kept(view: Any, *key: Hashable) -> Any:
        entry = view.memo.get((compute, key))
        if entry is None or entry[0] != view.viewport:
            entry = view.memo[compute, key] = view.viewport, compute(view, *key)
        return entry[1]

    return cast(Function, kept)
