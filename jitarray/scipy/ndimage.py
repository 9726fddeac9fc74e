"""Filters, morphology, interpolation and measurements of images with any number of axes."""

from .._api.scipy.host import missing_names as _missing_names
from .._api.scipy.ndimage.binary import (
    binary_closing,
    binary_dilation,
    binary_erosion,
    binary_fill_holes,
    binary_hit_or_miss,
    binary_opening,
    binary_propagation,
    generate_binary_structure,
    iterate_structure,
)
from .._api.scipy.ndimage.derivatives import (
    gaussian_gradient_magnitude,
    gaussian_laplace,
    generic_gradient_magnitude,
    generic_laplace,
    laplace,
    prewitt,
    sobel,
)
from .._api.scipy.ndimage.distances import (
    distance_transform_bf,
    distance_transform_cdt,
    distance_transform_edt,
)
from .._api.scipy.ndimage.fourier import (
    fourier_ellipsoid,
    fourier_gaussian,
    fourier_shift,
    fourier_uniform,
)
from .._api.scipy.ndimage.grey import (
    black_tophat,
    grey_closing,
    grey_dilation,
    grey_erosion,
    grey_opening,
    morphological_gradient,
    morphological_laplace,
    white_tophat,
)
from .._api.scipy.ndimage.interpolation import (
    affine_transform,
    map_coordinates,
    rotate,
    shift,
    spline_filter,
    spline_filter1d,
    zoom,
)
from .._api.scipy.ndimage.linear import (
    convolve,
    convolve1d,
    correlate,
    correlate1d,
    gaussian_filter,
    gaussian_filter1d,
    uniform_filter,
    uniform_filter1d,
)
from .._api.scipy.ndimage.measurements import (
    center_of_mass,
    extrema,
    histogram,
    maximum,
    maximum_position,
    mean,
    median,
    minimum,
    minimum_position,
    standard_deviation,
    sum,
    sum_labels,
    variance,
)
from .._api.scipy.ndimage.objects import find_objects, label, value_indices
from .._api.scipy.ndimage.ranks import (
    maximum_filter,
    maximum_filter1d,
    median_filter,
    minimum_filter,
    minimum_filter1d,
    percentile_filter,
    rank_filter,
)
from .._api.scipy.ndimage.vectorized import vectorized_filter

__all__ = [
    "affine_transform", "binary_closing", "binary_dilation", "binary_erosion", "binary_fill_holes",
    "binary_hit_or_miss", "binary_opening", "binary_propagation", "black_tophat", "center_of_mass",
    "convolve", "convolve1d", "correlate", "correlate1d", "distance_transform_bf",
    "distance_transform_cdt", "distance_transform_edt", "extrema", "find_objects",
    "fourier_ellipsoid", "fourier_gaussian", "fourier_shift", "fourier_uniform", "gaussian_filter",
    "gaussian_filter1d", "gaussian_gradient_magnitude", "gaussian_laplace",
    "generate_binary_structure", "generic_gradient_magnitude", "generic_laplace", "grey_closing",
    "grey_dilation", "grey_erosion", "grey_opening", "histogram", "iterate_structure", "label",
    "laplace", "map_coordinates", "maximum", "maximum_filter", "maximum_filter1d",
    "maximum_position", "mean", "median", "median_filter", "minimum", "minimum_filter",
    "minimum_filter1d", "minimum_position", "morphological_gradient", "morphological_laplace",
    "percentile_filter", "prewitt", "rank_filter", "rotate", "shift", "sobel", "spline_filter",
    "spline_filter1d", "standard_deviation", "sum", "sum_labels", "uniform_filter",
    "uniform_filter1d", "value_indices", "variance", "vectorized_filter", "white_tophat", "zoom",
]  # fmt: skip

__getattr__ = _missing_names("scipy.ndimage")
