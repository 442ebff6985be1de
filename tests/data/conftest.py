import pytest

from bayesdsl.data.formats import delimited


@pytest.fixture(params=["small", "large"])
def size(request, monkeypatch, folder):
    monkeypatch.setattr(delimited, "LARGE_BYTES", 0 if request.param == "large" else 10**9)
