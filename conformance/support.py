"""Writes the tables of docs/support.md from the reports of the SciPy and scikit-learn runs."""

import argparse
import json
import re
import textwrap
from collections import Counter, defaultdict
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "support.md"
MARK = "<!-- The rest of this page is generated. -->"
DEVICE, MIXED, HOST, FAILS = "Device", "Device or host", "Host", "Fails"
# Nothing ran: the call was refused, or its result stayed pending.
_IDLE = "idle"


def _use(sizes: dict[str, int]) -> str:
    """Host, if one download was at least half as large as the largest argument."""
    if sizes["download"] and 2 * sizes["download"] >= sizes["argument"]:
        return HOST
    return DEVICE if sizes["stored"] else _IDLE


def uses_by_function(tests: list[dict]) -> dict[str, Counter[str]]:
    """For each function, how many tests ran it on the device, through the host, or failed."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for test in tests:
        calls = {k: v for each in test.get("user_properties", ()) for k, v in each.items()}
        calls = calls.get("calls", {})
        # A test of mixed namespaces asks for its transfers.
        if test["outcome"] == "passed" and not re.search(
            "mixed_|to numpy|numpy to", test["nodeid"]
        ):
            for name, sizes in calls.items():
                uses[name][_use(sizes)] += 1
        elif test["outcome"] == "failed" and calls:
            uses[list(calls)[-1]][FAILS] += 1
    return uses


def verdict(uses: Counter[str]) -> str:
    if uses[FAILS] == uses.total():
        return FAILS
    return MIXED if uses[DEVICE] and uses[HOST] else HOST if uses[HOST] else DEVICE


def section(report: dict) -> str:
    cells: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, uses in sorted(uses_by_function(report["tests"]).items()):
        module, _, function = name.rpartition(".")
        if not module.startswith(f"{report['package']}.") or function.startswith("_"):
            continue
        failures = f" ({uses[FAILS]} of {uses.total()} tests fail)" if uses[FAILS] else ""
        cells[module][verdict(uses)].append(f"`{function}`{failures}")
    lines = [f"## {report['library']}"]
    for module, by_verdict in cells.items():
        lines += ["", f"### {module}", ""]
        for where in (DEVICE, MIXED, HOST, FAILS):
            if where in by_verdict:
                text = f"- **{where}:** {', '.join(by_verdict[where])}"
                lines.append(textwrap.fill(text, 100, subsequent_indent="  "))
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, help="files from a suite's --report")
    sections = [section(json.loads(path.read_bytes())) for path in parser.parse_args().reports]
    head = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    PAGE.write_text("\n\n".join((head + MARK, *sections)) + "\n", encoding="utf-8")
