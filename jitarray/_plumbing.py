"""Weak references and a lock. The compiled core has cheaper forms of both, in `_plumbing.pyx`."""

import threading
import weakref
from collections.abc import Callable
from typing import Any, TypeAlias

# Calling one gives its target, or None once that is gone.
Link: TypeAlias = Callable[[], Any]
# For a node, a storage or an array, and only inside the core.
link: Callable[[Any], Link] = weakref.ref
Lock = threading.RLock


def nobody() -> None:
    """A link whose target is gone."""


def is_word(value: Any) -> bool:
    """Whether `value` is an int that a `Word` can take, with room to add another."""
    return type(value) is int
