"""Turns the benchmark's JSON into the tables and the chart of the docs."""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure

OURS = "jitarray"


def _usual_peer(group: dict) -> str | None:
    """NumPy on a CPU and CuPy on a GPU, where they ran."""
    return next(iter(group["summary"]), None)


def draw_chart(reports: list[dict], path: Path) -> None:
    """For each device, a bar for each group's geometric mean and a dot for each of its rows."""
    figure = Figure((6 * len(reports), 4.6), layout="constrained")
    for axes, report in zip(figure.subplots(1, len(reports), squeeze=False)[0], reports):
        labels = []
        for name, group in report["groups"].items():
            if peer := _usual_peer(group):
                mean, y = group["summary"][peer]["mean"], len(labels)
                rows = [row["ratios"][peer] for row in group["rows"] if peer in row["ratios"]]
                axes.barh(y, mean - 1, left=1, color="tab:blue" if mean >= 1 else "tab:orange")
                axes.plot(rows, [y] * len(rows), ".", color="black", markersize=4)
                labels.append(f"{name}: {mean:.2g}× {peer}")  # noqa: RUF001
        axes.set_yticks(range(len(labels)), labels)
        axes.invert_yaxis()
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set(xscale="log", xlabel="times as fast; a dot is a row")
        axes.set_title(report["device"].split(" | ")[2])
        axes.xaxis.set_major_formatter("{x:g}")
    figure.savefig(path, dpi=90)


def _ms(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"


def _cells(record: dict | None, peer: str | None) -> list[str]:
    if record is None:
        return [""] * 3
    others = dict(record["ms"])
    ours, usual = others.pop(OURS), others.pop(peer, None)
    best = min(others, key=others.__getitem__, default=None)
    return [_ms(ours), _ms(usual), f"{_ms(others[best])} ({best})" if best else ""]


def table(reports: list[dict]) -> str:
    """Every row in Markdown. The peak is the first report's."""
    header = ["Row", "Peak MB"]
    for report in reports:
        header += [report["device"].split(" | ")[2], "First peer", "Best other peer"]
    lines = [header, ["---"] * len(header)]
    for name, group in reports[0]["groups"].items():
        groups = [report["groups"].get(name, {"rows": [], "summary": {}}) for report in reports]
        lines.append([f"**{name}**"] + [""] * (len(header) - 1))
        for record in group["rows"]:
            peak = f"{record['peak_bytes'] / 1e6:.0f}" if "peak_bytes" in record else ""
            line = [record["row"].replace("*", r"\*"), peak]
            for each in groups:
                same = next((row for row in each["rows"] if row["row"] == record["row"]), None)
                line += _cells(same, _usual_peer(each))
            lines.append(line)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="a JSON file for each device")
    parser.add_argument("--chart", type=Path, default=Path("benchmark.png"))
    options = parser.parse_args()
    loaded = [json.loads(path.read_bytes()) for path in options.results]
    draw_chart(loaded, options.chart)
    print(table(loaded))
