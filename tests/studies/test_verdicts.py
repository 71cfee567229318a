import pytest

from citewalk.studies.tagging.results import BETTER, UNCLEAR, WORSE
from citewalk.studies.verdicts import FAILED, REPRODUCED, UNDECIDED, Claimed, of_lead

VERDICTS = {"y": REPRODUCED, "n": FAILED, "?": UNDECIDED}


@pytest.mark.parametrize(
    ("low", "high", "test", "expected"),
    [  # ahead, behind, level, no better, no worse
        (-1, 1, UNCLEAR, "nnyyy"),
        (0.1, 0.8, BETTER, "ynyyy"),
        (1, 6, BETTER, "ynnny"),
        (-6, -1, WORSE, "nynyn"),
        (10, 45, UNCLEAR, "?nnny"),
        (-9, 9, UNCLEAR, "?????"),
        (-1, 2.5, UNCLEAR, "nnnny"),
    ],
)
def test_a_claim_of_no_difference_needs_a_narrow_interval(low, high, test, expected):
    row = {"low": low / 100, "high": high / 100, "verdict": test}
    assert [of_lead(claimed, row, 10) for claimed in Claimed] == [VERDICTS[sign] for sign in expected]
    assert {of_lead(claimed, row, 9) for claimed in Claimed} == {UNDECIDED}
