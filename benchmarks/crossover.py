"""Finds the array size from which jitarray, on the default device, is faster than NumPy."""

from functools import partial

from . import elementwise_rows, order_rows, peers
from .__main__ import measure, median_ms

_ROWS = ("x + y", "GELU", "sum", "std", "cumulative_sum", "sort")
_SIZES = [1 << power for power in range(8, 25)]


def from_size(ratios: dict[int, float]) -> int | None:
    """The least size at which, and above which, we are at least as fast."""
    last_loss = max((size for size, ratio in ratios.items() if ratio < 1), default=0)
    return min((size for size in ratios if size > last_loss), default=None)


def main() -> None:
    (numpy,) = peers.installed("cpu", "Order")
    # An expression leaves the general kernel within 32 calls.
    timer = partial(median_ms, seconds=0.1, warm_ups=33)
    for name in _ROWS:
        ratios = {}
        for size in _SIZES:
            groups = elementwise_rows.groups(size) | order_rows.groups(size)
            (row,) = (row for rows in groups.values() for row in rows if row.name == name)
            times = measure(row, [numpy], timer)["ms"]
            ratios[size] = times[numpy.name] / times[peers.OURS.name]
            if min(list(ratios.values())[-3:]) > 1.5:
                break
        size = from_size(ratios)
        print(f"{name:16}", f"from {size:,} elements" if size else "never", flush=True)


if __name__ == "__main__":
    main()
