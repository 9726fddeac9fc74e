"""A few random programs of each kind. `python -m conformance.programs` runs many."""

from fractions import Fraction

import numpy as np
import pytest

import jitarray as xp

from .machine import ProgramFailed, Tally, run_programs
from .reference import Reference


@pytest.mark.parametrize(
    "kind, count, float64",
    [
        ("general", 120, True),
        ("mixed", 4, True),
        ("mixed", 4, False),
        ("cpu", 4, True),
        ("gpu", 4, True),
    ],
)
def test_programs_agree_with_numpy_and_with_stepwise_evaluation(kind, count, float64):
    tally = Tally()
    run_programs(kind, count, 0, tally, float64)
    assert len(tally.programs) == count


def test_the_reference_does_not_drift_in_a_long_sum():
    with np.errstate(all="ignore"):
        sums = Reference(True).cumulative_sum(np.full(65535, 0.1)).value
    assert sums[47551] == float(Fraction(0.1) * 47552)


def test_a_fault_is_found_and_its_report_fails_again(monkeypatch):
    with monkeypatch.context() as fault:
        fault.setattr(xp.Array, "__setitem__", lambda *arguments: None)
        with pytest.raises(ProgramFailed, match="elements differ") as failure:
            run_programs("general", 120, 0, Tally())
        script = str(failure.value).partition("\n\n")[2]
        with pytest.raises(AssertionError, match="elements differ"):
            exec(script)
    exec(script)
