"""For Dask clusters. Dask finds the rest by itself; this module needs `jitarray[dask]`."""

from ._interop.dask.plugin import DevicePlugin

__all__ = ["DevicePlugin"]
