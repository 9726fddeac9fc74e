"""Merges the benchmark's JSON files, and writes their tables and their chart into a page."""

import argparse
import re
from pathlib import Path

from matplotlib.figure import Figure

from . import tables
from .results import GROUPS, figure, merged, peers_of

_TABLES = (tables.machines, tables.groups, tables.crossover, tables.rows)
# A row whose ratio is a bound points to where its true value lies.
_MARKERS = {"": ".", "<": "<", ">": ">"}


def draw_chart(everything: list[dict], path: Path) -> None:
    """For each device, a bar for each group's geometric mean and a dot for each of its rows."""
    chart = Figure((6.5 * len(everything), 5.4), layout="constrained")
    for axes, results in zip(chart.subplots(1, len(everything), squeeze=False)[0], everything):
        labels = []
        for name in GROUPS:
            group = results["groups"].get(name, {})
            for peer in peers_of(group)[:1]:
                if not (found := figure(group, peer)).ratios:
                    continue
                mean, y = found.mean().value, len(labels)
                axes.barh(y, mean - 1, left=1, color="tab:blue" if mean >= 1 else "tab:orange")
                for row in found.ratios.values():
                    axes.plot(row.value, y, _MARKERS[row.bound], color="black", markersize=4)
                part = f" ({len(found.ratios)} of {len(group)})" if found.left_out else ""
                labels.append(f"{name}{part}: {found.mean()} {peer}")
        axes.set_yticks(range(len(labels)), labels)
        axes.invert_yaxis()
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set(xscale="log", xlabel="times as fast; a dot is a row, an arrow a bound")
        axes.set_title(tables.title(results), loc="right", fontsize="medium")
        axes.xaxis.set_major_formatter("{x:g}")
    chart.savefig(path, dpi=90)


def filled(page: str, everything: list[dict]) -> str:
    """The page, with each table between its marks: `<!-- rows -->` and `<!-- end -->`."""
    for table in _TABLES:
        mark = f"<!-- {table.__name__} -->"
        found = re.search(f"{mark}(.*?)<!-- end -->", page, re.DOTALL)
        if not found:
            raise SystemExit(f"the page has no {mark} followed by <!-- end -->")
        page = f"{page[: found.start(1)]}\n\n{table(everything)}\n\n{page[found.end(1) :]}"
    return page


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="a later file's row replaces others")
    parser.add_argument(
        "--page", type=Path, help="to fill in, with a PNG of its name; by default, print the tables"
    )
    options = parser.parse_args()
    everything = merged(options.results)
    if page := options.page:
        page.write_text(filled(page.read_text(encoding="utf-8"), everything), encoding="utf-8")
        draw_chart(everything, page.with_suffix(".png"))
    else:
        print("\n\n".join(filter(None, (table(everything) for table in _TABLES))))


if __name__ == "__main__":
    main()
