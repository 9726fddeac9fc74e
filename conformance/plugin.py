"""A pytest plugin for array-api-tests: lists one device, and leaves out the absent extensions."""

import os

import jitarray

# The suite sends data to every listed device, and a run should judge one.
_info = type(jitarray.__array_namespace_info__())
_info.devices = lambda self: (self.default_device(),)


def pytest_collection_modifyitems(config, items):
    """--disable-extension skips an extension's tests, but not the checks that it has its names."""
    absent = os.environ["JITARRAY_ABSENT_EXTENSIONS"].split()
    marks = (
        *(f"test_has_names[{name}-" for name in absent),
        *(f"test_{name}.py" for name in absent),
    )
    left_out = [item for item in items if any(mark in item.nodeid for mark in marks)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]
