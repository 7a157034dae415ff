import pytest

from threatloom.extract.indicators import find_indicators
from threatloom.model.report import Report


@pytest.fixture
def found():
    """The indicators of a text, each as `type value`."""

    def find(text, **metadata):
        indicators, _ = find_indicators(Report(**{"source": "r.txt", "text": text} | metadata))
        return [f"{indicator.type} {indicator.value}" for indicator in indicators]

    return find
