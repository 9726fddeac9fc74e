"""The manual's examples run, and it names all that the namespace adds to the standard."""

import re
from pathlib import Path

import array_api_strict
import pytest
from sklearn import config_context

import jitarray as xp

ROOT = Path(__file__).parents[1]
PAGES = {
    p.name: p.read_text(encoding="utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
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


def test_every_extra_name_is_documented():
    for page, names in {
        "extras.md": set(xp.__all__) - set(dir(array_api_strict)) - {"linalg", "fft"},
        "special.md": xp.special.__all__,
        "random.md": {*xp.random.__all__, *dir(xp.random.Generator)},
    }.items():
        public = (name for name in names if not name.startswith("_"))
        assert [name for name in public if not re.search(rf"`{name}\b", PAGES[page])] == []
