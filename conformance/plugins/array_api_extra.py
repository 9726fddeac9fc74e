"""Makes jitarray the one value of array-api-extra's `library` fixture."""

import pytest

from .selection import keep, use_for_fixture


class Backend:
    """Stands in for a member of the suite's enumeration of backends."""

    name, value, modname = "JITARRAY", "jitarray", "jitarray"

    def like(self, *others):
        return False


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc):
    use_for_fixture(metafunc, "library", Backend())


def pytest_collection_modifyitems(config, items):
    keep(config, items, lambda item: "jitarray" in item.name)
