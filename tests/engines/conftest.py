import os
from pathlib import Path

import pytest

from tests.engines.drivers import ENGINES, launched
from tests.web.conftest import dogfight, host  # noqa: F401


@pytest.fixture(scope="session", params=ENGINES)
def browser(request, tmp_path_factory):
    with launched(request.param, tmp_path_factory.mktemp(request.param)) as started:
        yield started


@pytest.fixture
def kept(browser, tmp_path):
    """Where a screenshot or a PDF of that name goes."""
    folder = Path(os.environ.get("HITBOX_KEEP", tmp_path))
    folder.mkdir(parents=True, exist_ok=True)
    return lambda name: folder / f"{browser.engine}-{name}"
