"""The manual's examples run, and it names all that the namespace adds to the standard."""

import re
from pathlib import Path

import array_api_strict
import numpy as np
import pytest
from sklearn import config_context

import jitarray as xp
from conformance import coverage
from jitarray._api.left_out import LEFT_OUT

ROOT = Path(__file__).parents[1]
TOP = ["README.md", "CHANGELOG.md"]
PAGES = {
    p.name: p.read_text(encoding="utf-8")
    for p in [*map(ROOT.joinpath, TOP), *ROOT.glob("docs/*.md")]
}
EXAMPLES = {
    f"{name} {number}": code
    for name, text in sorted(PAGES.items())
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
}


@pytest.mark.filterwarnings("ignore::pyopencl.CompilerWarning")
@pytest.mark.parametrize("code", EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_runs(code):
    with config_context():
        exec(code, {})


def test_every_name_beyond_the_standard_and_numpy_is_documented():
    for page, names in {
        "extras.md": set(xp.__all__) - set(dir(array_api_strict)) - set(dir(np)),
        "special.md": xp.special.__all__,
        "random.md": {*xp.random.__all__, *dir(xp.random.Generator)},
    }.items():
        public = (name for name in names if not name.startswith("_"))
        assert [name for name in public if not re.search(rf"`{name}\b", PAGES[page])] == []


def test_the_page_on_coverage_is_current():
    assert {name for name in np.__all__ if not hasattr(xp, name)} <= LEFT_OUT.keys()
    # Another release of NumPy has other names.
    if f"NumPy {np.__version__.rpartition('.')[0]}." in PAGES["coverage.md"]:
        assert PAGES["coverage.md"] == coverage.page()


def test_links_lead_somewhere():
    for name, text in PAGES.items():
        for target, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", text):
            assert (ROOT / ("" if name in TOP else "docs") / target).exists(), (name, target)
            headings = re.findall(r"^#+ (.*)", PAGES.get(Path(target).name or name, ""), re.M)
            anchors = [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]
            assert not anchor or anchor in anchors, (name, target, anchor)
