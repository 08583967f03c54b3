import pytest

from xorcore.checking import impact
from xorcore.checking.tracing import program


@pytest.fixture
def short_runs(monkeypatch):
    """Shorten the untraced run and the impact and diagnosis runs, none of which affects the verdict."""
    monkeypatch.setattr(program, "UNTRACED_TIMEOUT_SECONDS", 0.005)
    monkeypatch.setattr(impact, "COST_UPDATES", 8)
    monkeypatch.setattr(impact, "DIAGNOSIS_UPDATES", 40)
