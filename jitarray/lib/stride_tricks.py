"""Views with strides of their own."""

from .._api.left_out import missing_names
from .._api.stride_tricks import as_strided, sliding_window_view

__all__ = ["as_strided", "sliding_window_view"]
__getattr__ = missing_names("numpy.lib.stride_tricks")
