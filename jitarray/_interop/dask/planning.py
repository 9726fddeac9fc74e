"""Creation and `to_backend` under Dask's query planning, whose own functions ask no backend."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import dask.array as da
from dask.array.backends import array_creation_dispatch
from dask.array.creation import to_backend

from ..._api import creation

# Each function's argument for an array whose type its chunks take. `*_like` passes its own.
_MODELS = {"empty": "meta", "zeros": "meta", "ones": "meta", "full": "meta", "arange": "like"}


def _following_the_backend(create: Callable[..., Any], model: str) -> Callable[..., Any]:
    @wraps(create)
    def make(*args: Any, **options: Any) -> Any:
        if array_creation_dispatch.backend == "jitarray" and options.get(model) is None:
            options[model] = creation.zeros(0)
        return create(*args, **options)

    return make


def follow_the_backend() -> None:
    """Change dask.array's names, before a program can import them."""
    for name, model in _MODELS.items():
        setattr(da, name, _following_the_backend(getattr(da, name), model))
    da.Array.to_backend = to_backend  # type: ignore[method-assign, assignment]
