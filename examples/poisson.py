"""Rebuilds a landscape from its curvature and its rim, by a sparse Poisson solve.

Matplotlib ships the elevations, which are of the land round the Jacksboro fault.
"""

import argparse

import numpy as np
from matplotlib import cbook
from matplotlib.figure import Figure

import jitarray as xp
from jitarray.scipy import ndimage, sparse
from jitarray.scipy.sparse.linalg import cg


def second_differences(n):
    return sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n))


def rebuilt(curvature, rim):
    """The inner heights that have this Laplacian, and the solver's `info`."""
    rows, columns = curvature.shape
    down = sparse.kron(second_differences(rows), sparse.eye_array(columns))
    across = sparse.kron(sparse.eye_array(rows), second_differences(columns))
    known = ndimage.laplace(rim)[1:-1, 1:-1] - curvature
    heights, info = cg((down + across).tocsr(), known.ravel(), rtol=1e-7)
    return heights.reshape(rows, columns), info


def draw(path, curvature, heights):
    figure = Figure((9, 3.6), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.imshow(curvature, cmap="RdBu", vmin=-50, vmax=50)
    figure.colorbar(right.imshow(heights, cmap="terrain"), label="metres")
    left.set(title="The Laplacian", xticks=[], yticks=[])
    right.set(title="The heights that it gives", xticks=[], yticks=[])
    figure.savefig(path, dpi=70)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", default="poisson.png")
    picture = parser.parse_args().picture
    land = xp.asarray(cbook.get_sample_data("jacksboro_fault_dem.npz")["elevation"]) * 1.0
    with xp.profile() as counts:
        curvature = ndimage.laplace(land)[1:-1, 1:-1]
        rim = land.copy()
        rim[1:-1, 1:-1] = 0
        heights, info = rebuilt(curvature, rim)
    error = abs(heights - land[1:-1, 1:-1]).max()
    print(f"{heights.size:,} unknowns, info {info}, and a largest error of {error:.3f} m")
    print(f"{counts.fallbacks} calls ran on the host")
    draw(picture, np.asarray(curvature), np.asarray(heights))
    print(f"Saved {picture}")
