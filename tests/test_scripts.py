"""The examples and the conformance runners, run as users run them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.image import imread

from conformance import runner, support

ROOT = Path(__file__).parents[1]


def run(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


def output_of(*arguments):
    result = run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_main_example():
    assert output_of("examples/breast_cancer.py").count("agrees with NumPy") == 7


def test_the_pipeline_example():
    assert re.search(r"on jitarray: \[0\.9", output_of("examples/digits_pipeline.py"))


def test_the_screening_example():
    text = output_of("examples/screening.py")
    found = re.findall(r"finds (\d+) of 500 changed markers, and (\d+) false", text)
    assert [int(true) > 450 and int(false) < 50 for true, false in found] == [True, True]
    assert re.search(r"^\d{1,3} bytes were downloaded", text, re.MULTILINE)


def test_the_simulation_example(tmp_path):
    output_of("examples/reaction_diffusion.py", tmp_path / "pattern.png", "--steps", "100")
    assert imread(tmp_path / "pattern.png")[..., 0].std() > 0.1


@pytest.mark.parametrize(
    ("name", "result"),
    [("count_coins", "24 coins, with radii from 17.9 to 30.8"), ("spikes", "57 spikes"),
     ("poisson", r"info 0, and a largest error of 0\.00")],
)  # fmt: skip
def test_an_example_of_scipy(tmp_path, name, result):
    text = output_of(f"examples/{name}.py", tmp_path / "picture.png")
    assert re.search(f"{result}.*\n0 calls ran on the host", text)
    assert imread(tmp_path / "picture.png")[..., 0].std() > 0.1


def test_the_conformance_runner_refuses_another_commit(tmp_path):
    result = run("-m", "conformance.array_api", tmp_path)
    assert result.returncode == 1
    assert "not at 55fcc60" in result.stderr


@pytest.mark.parametrize(
    ("name", "error", "status", "expected"),
    [
        ("test_array_api_lazy", "DID NOT RAISE", 1, 0),
        ("test_array_api_lazy", "another error", 1, 1),
        ("test_new", "DID NOT RAISE", 1, 1),
        ("test_array_api_lazy", "DID NOT RAISE", 2, 2),
    ],
)
def test_only_a_known_failure_lets_a_suite_pass(name, error, status, expected):
    failure = {"nodeid": name, "outcome": "failed", "call": {"longrepr": error}}
    assert runner.judge(runner.known_failures("scipy"), status, [failure]) == expected


def test_the_support_page_sorts_functions_by_their_downloads():
    def record(name, download, outcome="passed"):
        calls = {f"scipy.stats.{name}": {"argument": 800, "download": download, "stored": 1}}
        return {"nodeid": name, "outcome": outcome, "user_properties": [{"calls": calls}]}

    tests = [record("a", 16), record("b", 0), record("b", 800), record("c", 400)]
    tests.append(record("d", 0, "failed"))
    text = support.section({"library": "SciPy", "package": "scipy", "tests": tests})
    assert re.findall(r"\*\*(.*):\*\* `(\w)`", text) == list(
        zip(("Device", "Device or host", "Host", "Fails"), "abcd")
    )
