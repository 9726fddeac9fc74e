"""`python -m jitarray run`, beside plain Python."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from pkgutil import iter_modules

import numpy
import pytest

import jitarray

ROOT = Path(__file__).parents[2]


def python(folder, *arguments):
    paths = os.pathsep.join(filter(None, (str(ROOT), os.environ.get("PYTHONPATH"))))
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": paths},
        capture_output=True,
        text=True,
        timeout=120,
    )


def write(folder, **files):
    for name, text in files.items():
        path = folder / f"{name.replace('__', '/', name.count('__') == 1)}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")


SCRIPTS = {
    "main": """
        '''Words.'''
        import pickle, sys
        def f(): pass
        print(__name__, __doc__, __file__, __spec__, __package__, sys.argv, sys.path[0])
        print(sys.modules["__main__"].f is f, pickle.loads(pickle.dumps(f)) is f, __builtins__)
    """,
    "exit code": "import sys; sys.exit(7)",
    "exit message": "raise SystemExit('no')",
    "interrupt": "raise KeyboardInterrupt",
    "syntax error": "import numpy as np\nx = (",
    "error in a module": "import numpy as np, helper\nhelper.fail(np.ones(2))",
    "missing module": "from numpy import ones\nimport no_such_module",
    "own hook": "import sys, traceback as t\nsys.excepthook = lambda *a: t.print_tb(a[2])\n1 / 0",
    "printing": """
        import json
        from numpy import *
        import numpy.linalg, numpy.polynomial, numpy.typing as npt
        x: npt.NDArray[float64] = arange(6.0).reshape(2, 3)
        print(x, [x[0], x.sum()], where(x > 3), f"{x.mean():.2f}", json.dumps({"a": x.max()}))
        print([isinstance(x.sum(), k) for k in (float, int, floating, generic, ndarray)])
        class Tagged(ndarray): pass
        print(x.view(Tagged) + 1, isinstance(Tagged(2), ndarray))
        from numpy.polynomial.polynomial import polyvalfromroots as of_roots
        from numpy.typing import ArrayLike
        from numpy.polynomial import *
        import numpy.ma as ma
        print(of_roots(x[0], [1, 2, 3]), numpy.polynomial.legendre.legval(x[0], x.T), Chebyshev)
        print(array(["a", "b"]), x.astype(str), matrix(x).T, ma.masked_less(x, 2).sum())
        print(numpy.polynomial.Polynomial([1, 2])(3), numpy.__version__, "profile" in dir())
    """,
}


@pytest.mark.parametrize("code", SCRIPTS.values(), ids=SCRIPTS)
def test_a_script_does_what_it_does_in_plain_python(tmp_path, code):
    write(tmp_path, sub__script=code, sub__helper="def fail(x):\n    raise ValueError(len(x))")
    line = "sub/script.py", "--report", "--", "a b"
    plain, ours = python(tmp_path, *line), python(tmp_path, "-m", "jitarray", "run", *line)
    assert (ours.returncode, ours.stdout, ours.stderr) == (
        plain.returncode,
        plain.stdout,
        plain.stderr,
    )


def test_only_the_programs_own_modules_get_jitarray(tmp_path):
    write(
        tmp_path,
        script="""
            import numpy, numpy.fft as fft, beside, package.inner, einops._backends as installed
            from numpy.lib.stride_tricks import sliding_window_view
            from numpy.random import default_rng
            def later():
                import numpy as np
                return np
            for m in numpy, fft, beside.np, package.inner.np, later():
                print(m.__name__)
            print(default_rng.__module__[:8], sliding_window_view.__module__[:8])
            print(installed.NumpyBackend().np.__name__)
        """,
        beside="import numpy as np",
        package__inner="import numpy as np",
    )
    found = python(tmp_path, "-m", "jitarray", "run", "script.py")
    assert found.stdout.split() == ["jitarray", "jitarray.fft", *["jitarray"] * 5, "numpy"]
    assert python(tmp_path, "-c", "import beside; print(beside.np.__name__)").stdout == "numpy\n"


def test_the_report_names_the_lines_that_left_the_device(tmp_path):
    code = "import numpy as np\nx = np.arange(300_000) * 2\nnp.asmatrix(x)\nx[:9].tolist()\nexit(3)"
    write(tmp_path, script=code)
    found = python(tmp_path, "-m", "jitarray", "run", "--report", "script.py")
    assert (found.returncode, found.stdout) == (3, "")
    assert "HostFallbackWarning: asmatrix" in found.stderr
    assert re.search(r"s on the device, in [1-9]", found.stderr)
    assert re.search(r"1 +2,400,000 .*script.py:3 in <module> \(asmatrix\)", found.stderr)
    assert re.search(r"1 +72 .*script.py:4", found.stderr)


def test_a_missing_script_is_an_error(tmp_path):
    found = python(tmp_path, "-m", "jitarray", "run", "absent.py")
    assert found.returncode == 2
    assert "can't open file 'absent.py'" in found.stderr


def test_no_private_module_of_ours_hides_one_of_numpys():
    ours, theirs = ({m.name for m in iter_modules(each.__path__)} for each in (jitarray, numpy))
    assert {name for name in ours & theirs if name.startswith("_")} == set()
