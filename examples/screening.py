"""Screens 20,000 simulated markers for a difference between two groups, with scipy.stats.

The data is drawn on the device and stays there, and so do the p-values.
"""

import os

# SciPy reads this on import. Without it, SciPy converts every array to NumPy.
os.environ["SCIPY_ARRAY_API"] = "1"

from scipy import stats

import jitarray as xp

MARKERS, CHANGED, SAMPLES, RATE = 20_000, 500, 100, 0.05


def discoveries(p_values):
    """The tests that pass Benjamini and Hochberg's rule, for a false discovery rate of RATE."""
    ordered = xp.sort(p_values)
    passes = ordered <= RATE * xp.arange(1, MARKERS + 1) / MARKERS
    return p_values <= xp.max(xp.where(passes, ordered, 0.0))


rng = xp.random.default_rng(2025)
changed = xp.arange(MARKERS) < CHANGED
control = rng.standard_normal((MARKERS, SAMPLES))
treated = rng.normal(xp.where(changed, 0.7, 0.0)[:, None], size=(MARKERS, SAMPLES))

with xp.profile() as counts:
    tests = {
        "Welch's t": stats.ttest_ind(treated, control, axis=1, equal_var=False),
        "Mann-Whitney U": stats.mannwhitneyu(treated, control, axis=1),
    }
    for name, test in tests.items():
        found = discoveries(test.pvalue)
        print(
            f"{name:15} finds {xp.sum(found & changed)} of {CHANGED} changed markers, and "
            f"{xp.sum(found & ~changed)} false ones; least p-value {xp.min(test.pvalue):.1e}"
        )
print(f"{counts.downloaded_bytes:,} bytes were downloaded, of {2 * control.nbytes:,} in the data")
