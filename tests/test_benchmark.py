"""The benchmark, its report and the check of NPBench's programs, run as users run them."""

import json
import shutil
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from matplotlib.image import imread
from sklearn import config_context

from benchmarks import (
    calls,
    crossover,
    kernels,
    peers,
    processes,
    results,
    scipy_rows,
    tables,
    workload_rows,
)
from benchmarks.checks import Leeway, Wrong, check, named
from benchmarks.row import Random, Row
from tests.test_scripts import ROOT, output_of, run

# Made-up programs in NPBench's layout. All but the first go wrong in some way on jitarray.
PROGRAMS = {
    "right": "a *= 2\n    a[0] += n\n    return np.sum(a)",
    "wrong_argument": "a += 0 if np.__name__ == 'numpy' else 1e-9",
    "on_host": "import numpy\n    numpy.frompyfunc(abs, 1, 1)(a)",
    "endless": "while np.__name__ != 'numpy':\n        pass",
}


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "bench_info").mkdir()
    folder = tmp_path / "npbench" / "benchmarks" / "made_up"
    folder.mkdir(parents=True)
    for name, body in PROGRAMS.items():
        head = "import numpy as np\n"
        (folder / f"{name}.py").write_text(f"{head}def make(n):\n    return np.random.rand(n)\n")
        (folder / f"{name}_numpy.py").write_text(f"{head}def work(a, n):\n    {body}\n")
        info = {"relative_path": "made_up", "module_name": name, "func_name": "work"}
        info["parameters"] = {preset: {"n": 8} for preset in "SML"}
        info["init"] = {"func_name": "make", "input_args": ["n"], "output_args": ["a"]}
        info |= {"input_args": ["a", "n"], "array_args": ["a"]}
        (tmp_path / "bench_info" / f"{name}.json").write_text(json.dumps({"benchmark": info}))
    return tmp_path


def benchmark(folder, *arguments, status=0):
    output = folder / "results.json"
    options = "--shrink", "1024", "--seconds", "0", "--output", output
    ended = run("-m", "benchmarks", *arguments, *options)
    assert ended.returncode == status, ended.stdout + ended.stderr
    groups = json.loads(output.read_bytes())["groups"]
    return groups, ended.stdout


def every_run(groups):
    return [run for rows in groups.values() for runs in rows.values() for run in runs.values()]


def test_the_kernels_rows_are_checked_for_every_library_and_fill_the_page(tmp_path):
    starts = "small round transfers streaming fused reductions order scatter random matmul linalg"
    groups, _ = benchmark(tmp_path, *starts.split(), "fft")
    assert list(map(len, groups.values())) == [2, 1, 4, 12, 4, 11, 9, 4, 3, 3, 4, 8, 4, 5]
    assert [run for run in every_run(groups) if "error" not in run] == []
    assert [runs["jitarray"]["launches"] for runs in groups["Fused"].values()] == [1, 1, 1, 1]
    page = shutil.copy(ROOT / "docs" / "speed.md", tmp_path / "page.md")
    output_of("-m", "benchmarks.report", tmp_path / "results.json", "--page", page)
    text = page.read_text(encoding="utf-8")
    assert text.count("| **Fused** |") == text.count("| Fused |") == 1
    assert imread(page.with_suffix(".png")).std() > 0


def test_the_rows_on_routines_agree_with_numpy(tmp_path):
    groups, _ = benchmark(tmp_path, "routines")
    assert ["error" in run for run in every_run(groups)] == [True] * 14


def test_the_rows_on_scipy_agree_with_it():
    ours, theirs = peers.load("jitarray", False), peers.load("SciPy", False)
    for row in scipy_rows.calls(Fraction(4096)):
        inputs = row.inputs()
        call = partial(row.function(ours), *calls.uploaded(inputs, ours).values())
        expected = row.function(theirs)(*inputs.values())
        assert (
            check(named(kernels.counted(call)[0]), named(expected), row.leeway(inputs, False))
            < 1e-5
        )


def test_a_float64_row_in_float32_fails_for_us_and_for_a_peer():
    # The first call makes the reference.
    narrowing = iter((np.float64, np.float32, np.float32))
    row = Row("cast", lambda xp, x: xp.astype(x, next(narrowing)), (Random((9,), "float64"),))
    ((_, runs),) = kernels.measure([row], ["jitarray", "NumPy"], False, lambda call: None)
    assert ["differs from NumPy's" in run["failure"] for run in runs.values()] == [True, True]


@pytest.mark.parametrize(
    "result", [[np.nan, np.inf, 2.1], [1, np.inf, 2], [np.nan, -np.inf, 2], [np.nan] * 3, [2.0]]
)
def test_no_nan_or_infinity_hides_a_difference(result):
    expected = {"x": [np.nan, np.inf, 2]}
    assert check(expected, expected, Leeway(0)) == 0
    with pytest.raises(Wrong):
        check({"x": result}, expected, Leeway(1e-3))


def test_every_workload_agrees_with_numpy_and_leaves_its_data_on_the_device():
    ours, numpy, downloads = peers.load("jitarray", False), peers.load("NumPy", False), []
    for workload in workload_rows.workloads(False, Fraction(1024)):
        inputs = workload.inputs()
        with config_context():
            expected = workload.function(numpy)(*inputs.values())
            call = partial(workload.function(ours), *map(ours.upload, inputs.values()))
            returned, counts = kernels.counted(call)
        check(named(returned), named(expected), workload.leeway(inputs, peer=False))
        downloads.append(counts["largest_download"])
    # Only LogisticRegression reads more than one value: its gradient, for SciPy's optimiser.
    assert [size for size in downloads if size > 8] == [64 * 5 * 8]
    assert len(downloads) == 8


def test_real_work_starts_from_an_empty_cache_and_keeps_every_call(tmp_path):
    groups, text = benchmark(tmp_path, "real", "--rows", "scalers")
    later, first = (groups[name]["scalers"]["jitarray"] for name in ("Real work", "First run"))
    assert len(later["calls"]) == 4
    assert results.ms(later) == min(later["calls"][1:])
    assert results.ms(first) == later["calls"][0]
    assert first["builds"][0] > 0
    assert "on 1 of 8 rows" in text


def test_a_second_process_builds_nothing():
    def twice(prepared):
        return [prepared.run("jitarray", 1, caches="shared")["builds"] for _ in range(2)]

    cases = [each for each in workload_rows.workloads(False, 1024) if each.name == "scalers"]
    ((_, (first, second)),) = processes.each_prepared(cases, twice, False, 300, 1)
    assert first[0] > second[0] == 0


def test_a_program_that_is_wrong_or_on_the_host_or_endless_is_reported(checkout):
    arguments = "programs", "--npbench", checkout, "--jobs", "2"
    groups, text = benchmark(checkout, *arguments, "--skip", "endless", status=1)
    runs = {name: runs["jitarray"] for name, runs in groups["Programs"].items() if runs}
    # It doubles its argument, so the last call is right only on fresh inputs.
    assert (len(runs["right"]["calls"]), "failure" in runs["right"]) == (4, False)
    assert "a differs from NumPy's in 8 of 8" in runs["wrong_argument"]["failure"]
    assert "ran on the host" in runs["on_host"]["failure"]
    assert "Left out (jitarray fails): on_host, wrong_argument." in text
    _, text = benchmark(checkout, *arguments, "--rows", "endless", "--limit", "0.2")
    assert "jitarray > 200" in text
    assert "since jitarray doesn't finish: endless." in text


@pytest.mark.parametrize("way", ["bound", "unedited"])
def test_the_check_of_npbench_names_the_programs_that_differ(checkout, way):
    ended = run("-m", "conformance.npbench", checkout, "--way", way, "right", "wrong_argument")
    assert ended.returncode == 1
    assert "1 of 2 give NumPy's results on the device; not wrong_argument" in ended.stdout


def test_parts_merge_and_a_figure_counts_unfinished_rows_at_their_bound(tmp_path):
    stopped, names = {"stopped_ms": 8}, ("even", "slow", "fast", "neither", "absent", "never")
    parts = {
        "even": ({"ms": 9}, {"ms": 1}),
        "slow": (stopped, {"calls": [0.1, 3, 2, 4]}),
        "neither": (stopped, stopped),
        "absent": ({"ms": 1}, {"failure": "none"}),
    }
    parts = [*parts.items(), ("even", ({"ms": 1}, {"ms": 1})), ("fast", ({"ms": 0.25}, stopped))]
    paths = [tmp_path / f"{k}.json" for k in range(len(parts))]
    for path, (row, runs) in zip(paths, parts):
        group = dict.fromkeys(names) | {row: dict(zip(("jitarray", "CuPy"), runs))}
        header = {"device": "d", "shrink": "1", "versions": {}}
        results.write(header | {"groups": {"Programs": group}}, path)
    before, after = (results.merged(each)[0]["groups"]["Programs"] for each in (paths[:-1], paths))
    assert results.figure(before, "CuPy").mean() == results.Ratio(pytest.approx(0.5), "<")
    assert results.figure(after, "CuPy").mean() == results.Ratio(pytest.approx(2), "about")
    assert tables.caveats(after)[-3:] == [
        "Left out (neither finishes): neither.",
        "Left out (CuPy doesn't run it): absent.",
        "Left out (not measured): never.",
    ]


def test_the_crossover_is_the_size_from_which_we_never_lose():
    assert crossover.from_size({1: 0.5, 2: 1.1, 4: 0.9, 8: 1.2, 16: 3}) == 8
    assert crossover.from_size({1: 2, 2: 0.9}) is None
