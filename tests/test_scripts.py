"""The example, the benchmark and the conformance runner, run as users run them."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


def test_the_example():
    result = run("examples/breast_cancer.py")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("agrees with NumPy") == 7


def test_the_benchmark_checks_its_rows_and_writes_json(tmp_path):
    output = tmp_path / "results.json"
    result = run("-m", "benchmarks", "--shrink", "1024", "--seconds", "0", "--output", output)
    assert result.returncode == 0, result.stderr
    groups = json.loads(output.read_bytes())["groups"]
    assert [len(group["rows"]) for group in groups.values()] == [12, 4, 9, 2, 2, 4, 5, 4, 5]
    assert [row["launches"] for row in groups["Fused"]["rows"]] == [1, 1, 1, 1]


def test_the_conformance_runner_refuses_another_commit(tmp_path):
    result = run("-m", "conformance.array_api", tmp_path)
    assert result.returncode == 1
    assert "not at 55fcc60" in result.stderr
