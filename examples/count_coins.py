"""Counts and measures the coins in a photograph that scikit-image ships, and saves a picture.

They are Greek coins from Pompeii, from the collection of the Brooklyn Museum.
"""

import argparse

import numpy as np
from matplotlib.figure import Figure
from skimage import data

import jitarray as xp
from jitarray.scipy import ndimage


def find_coins(photo):
    """A label for each pixel, and the count."""
    smooth = ndimage.gaussian_filter(photo.astype(xp.float32), 1)
    # The light is uneven. An opening wider than any coin leaves only the background.
    bright = ndimage.white_tophat(smooth, size=75) > 42
    solid = ndimage.binary_fill_holes(ndimage.binary_closing(bright, iterations=2))
    return ndimage.label(ndimage.binary_opening(solid, iterations=6))


def draw(path, photo, labels, centres, radii):
    figure = Figure((9, 3.6), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.imshow(photo, cmap="gray")
    right.imshow(np.ma.masked_equal(labels, 0), cmap="tab20", interpolation="nearest")
    for (row, column), radius in zip(centres, radii):
        right.text(column, row, f"{radius:.0f}", ha="center", va="center")
    left.set(title="The photograph", xticks=[], yticks=[])
    right.set(title=f"{len(radii)} coins, and their radii in pixels", xticks=[], yticks=[])
    figure.savefig(path, dpi=80)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", default="count_coins.png")
    picture = parser.parse_args().picture
    photo = xp.asarray(data.coins())
    with xp.profile() as counts:
        labels, count = find_coins(photo)
        index = xp.arange(1, count + 1)
        radii = ndimage.maximum(ndimage.distance_transform_edt(labels), labels, index)
        centres = ndimage.center_of_mass(labels > 0, labels, index)
    print(f"{count} coins, with radii from {radii.min():.1f} to {radii.max():.1f} pixels")
    print(f"{counts.fallbacks} calls ran on the host")
    draw(picture, np.asarray(photo), np.asarray(labels), np.array(centres), radii.tolist())
    print(f"Saved {picture}")
