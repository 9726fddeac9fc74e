"""Makes jitarray the one backend of SciPy's `xp` fixture."""

import pytest

import jitarray

from .selection import keep, use_for_fixture


def pytest_addoption(parser):
    parser.addoption("--host-only", action="store_true", help="also run what uses the host")


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc):
    from scipy import conftest

    conftest.xp_known_backends.add("jitarray")
    if not metafunc.config.getoption("--host-only"):
        conftest.xp_skip_cpu_only_backends.add("jitarray")
    use_for_fixture(metafunc, "xp", jitarray)


def pytest_collection_modifyitems(config, items):
    keep(config, items, lambda item: "jitarray" in item.name)
