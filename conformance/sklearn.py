"""Runs scikit-learn's own Array API tests on the default device.

Arguments that aren't listed here go to pytest, such as `-n 8` or `-k Ridge`.
"""

import sys

from .library import parser_for, run_suite

if __name__ == "__main__":
    marker = r"array_api|estimator_checks_generator|parametrize_with_checks"
    sys.exit(run_suite("sklearn", marker, *parser_for(__doc__).parse_known_args()))
