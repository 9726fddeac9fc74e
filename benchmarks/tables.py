"""The benchmark's results as text: a line for each figure, and the docs' tables in Markdown."""

import statistics

from .peers import OURS
from .results import GROUPS, Ratio, Runs, best_peer, figure, ms, peers_of, ratio


def title(results: dict) -> str:
    platform, _, name = results["device"].split(" | ")[:3]
    size = "" if results["shrink"] == "1" else f", sizes divided by {results['shrink']}"
    return f"{name.strip()} ({platform}){size}"


def _stopped_at_once(run: dict) -> bool:
    """Then builds may be the cause, and nothing is known of the later calls."""
    return "stopped_ms" in run and not run.get("calls")


def time_of(run: dict | None) -> str:
    if not run:
        return ""
    if (value := ms(run)) is None:
        return "fails"
    text = f"{value:,.0f}" if value >= 999.5 else f"{value:.3g}"
    if "stopped_ms" in run:
        return f"> {text}{' [call 1]' * _stopped_at_once(run)}"
    return f"{text} [{len(run['calls'])} calls]" if len(run.get("calls", ())) in (2, 3) else text


def figures(group: dict[str, Runs | None]) -> list[str]:
    """A group's figure against each peer, against the best of them, and against a plain copy."""
    peers = peers_of(group)
    choices = {peer: [peer] for peer in peers} | ({"the best peer": peers} if peers[1:] else {})
    lines = []
    for label, among in choices.items():
        if (found := figure(group, *among)).ratios:
            count, worst = len(found.ratios), found.worst()
            part = f" on {count} of {len(group)} rows" if found.left_out else ""
            tail = f" (worst {found.ratios[worst]}, {worst})" if count > 1 else ""
            lines.append(f"{found.mean()} {label}{part}{tail}")
    ours = {row: runs[OURS] for row, runs in group.items() if runs and ms(runs[OURS])}
    if shares := {row: run["copy_share"] for row, run in ours.items() if "copy_share" in run}:
        mean, worst = statistics.geometric_mean(shares.values()), min(shares, key=shares.get)
        lines.append(f"{mean:.0%} of copy bandwidth (worst {shares[worst]:.0%}, {worst})")
    return lines


def _listed(rows: list[str]) -> str:
    return ("; " if any("," in row for row in rows) else ", ").join(rows)


def caveats(group: dict[str, Runs | None]) -> list[str]:
    """The rows that the figure against the first peer lacks, or counts at a bound or a size."""
    peer = next(iter(peers_of(group)), "a peer")
    found, lines = figure(group, peer), []
    for sign, name in (("<", OURS), (">", peer)):
        if rows := [row for row, each in found.ratios.items() if each.bound == sign]:
            lines.append(f"Counted at their bound, since {name} doesn't finish: {_listed(rows)}.")
            if early := [row for row in rows if _stopped_at_once(group[row][name])]:
                lines.append(f"Stopped in call 1, so later calls may be faster: {_listed(early)}.")
    if lines and (count := sum(not each.bound for each in found.ratios.values())):
        lines.append(f"The {count} that both finish give {found.mean(bounds=False)}.")
    lines += [f"Left out ({why}): {_listed(rows)}." for why, rows in found.left_out.items()]
    presets: dict[str, list[str]] = {}
    for row, runs in group.items():
        if runs and "preset" in runs[OURS]:
            presets.setdefault(runs[OURS]["preset"], []).append(row)
    if presets:
        usual, *others = sorted(presets, key=lambda preset: -len(presets[preset]))
        exceptions = (f", but {preset} for {', '.join(presets[preset])}" for preset in others)
        lines.append(f"The preset is {usual}{''.join(exceptions)}.")
    return lines


def _markdown(header: list[str], lines: list[list[str]]) -> str:
    text = (f"| {' | '.join(line)} |" for line in (header, ["---"] * len(header), *lines))
    return "\n".join(text).replace(" * ", r" \* ").replace(")**2", r")\*\*2")


def _names(everything: list[dict]) -> list[str]:
    return [name for name in GROUPS if any(name in each["groups"] for each in everything)]


def machines(everything: list[dict]) -> str:
    lines = []
    for results in everything:
        versions = ", ".join(f"{name} {version}" for name, version in results["versions"].items())
        speed = f"{results['copy_gb_per_s']:,.0f} GB/s" if "copy_gb_per_s" in results else ""
        lines.append([title(results), str(results["cores"]), speed, results["blas"], versions])
    return _markdown(["Device", "Host's cores", "Copy bandwidth", "BLAS", "Libraries"], lines)


def groups(everything: list[dict]) -> str:
    lines, notes = [], []
    for name in _names(everything):
        lines.append([name, *("; ".join(figures(r["groups"].get(name, {}))) for r in everything)])
        for results in everything:
            if found := caveats(results["groups"].get(name, {})):
                notes.append(f"- **{name}, {title(results)}.** {' '.join(found)}")
    table = _markdown(["Group", *map(title, everything)], lines)
    return "\n".join([table, "", *notes]).strip()


def _cells(runs: Runs | None, peers: list[str]) -> list[str]:
    if not runs or not peers:
        return [time_of(runs and runs[OURS]), "", "", ""]
    found, other = ratio(runs, peers[0]), best_peer(runs, peers[1:])
    return [
        time_of(runs[OURS]),
        time_of(runs.get(peers[0])),
        str(found) if isinstance(found, Ratio) else "",
        f"{time_of(runs[other])} ({other})" if other else "",
    ]


def rows(everything: list[dict]) -> str:
    """Every row. The peak is the first device's."""
    header, lines = ["Row", "Peak MB"], []
    for results in everything:
        header += [title(results), "First peer", "Ratio", "Best other peer"]
    for name in _names(everything):
        lines.append([f"**{name}**"] + [""] * (len(header) - 1))
        each = [results["groups"].get(name, {}) for results in everything]
        for row in dict.fromkeys(row for group in each for row in group):
            peak = (each[0].get(row) or {}).get(OURS, {}).get("peak_bytes")
            cells = (cell for group in each for cell in _cells(group.get(row), peers_of(group)))
            lines.append([row, "" if peak is None else f"{peak / 1e6:.0f}", *cells])
    return _markdown(header, lines)


def crossover(everything: list[dict]) -> str:
    found = [results for results in everything if "crossover" in results]
    lines = [
        [row, *(f"{size:,}" if (size := r["crossover"].get(row)) else "Never" for r in found)]
        for row in dict.fromkeys(row for results in found for row in results["crossover"])
    ]
    return _markdown(["Work, float32", *map(title, found)], lines) if found else ""
