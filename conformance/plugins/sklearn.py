"""Makes scikit-learn's generators of namespaces yield jitarray. It must load before the tests."""

from sklearn.utils import _array_api
from sklearn.utils._array_api import NamespaceAndDevice

from .selection import keep


def _namespaces(include_numpy_namespaces=True):
    yield "jitarray"


def _combinations(include_numpy_namespaces=True):
    for dtype in ("float64", "float32"):
        yield "jitarray", None, dtype


def _mixed():
    ours, numpy = NamespaceAndDevice("jitarray", None), NamespaceAndDevice("numpy", None)
    yield ours, numpy, "jitarray to numpy"
    yield numpy, ours, "numpy to jitarray"


_array_api.yield_namespaces = _namespaces
_array_api.yield_namespace_device_dtype_combinations = _combinations
_array_api.yield_mixed_namespace_input_permutations = _mixed


def pytest_collection_modifyitems(config, items):
    def is_ours(item):
        # The names of estimator checks are cut short, so look at the parameters too.
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        keywords = [getattr(value, "keywords", "") for value in parameters]
        return "jitarray" in f"{item.name} {keywords}"

    keep(config, items, is_ours)
