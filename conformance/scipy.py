"""Runs SciPy's own Array API tests on the default device, but for the slow ones.

Arguments that aren't listed here go to pytest, such as `-n 8` or `-k ttest`. With `--host-only`,
the tests of functions that SciPy computes on the host run too.
"""

import sys

from .library import parser_for, run_suite

if __name__ == "__main__":
    options, others = parser_for(__doc__).parse_known_args()
    sys.exit(run_suite("scipy", r"\bxp\b", options, ["-m", "not slow and not xslow", *others]))
