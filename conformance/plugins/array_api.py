"""A pytest plugin for array-api-tests that lists only the device under test."""

import jitarray

# The suite sends data to every listed device, and a run should judge one.
_info = type(jitarray.__array_namespace_info__())
_info.devices = lambda self: (self.default_device(),)
