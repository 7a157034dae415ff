from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threatloom.engines.embedded.entailment_text import in_claims_names, premise
from threatloom.verify.periods import claimed_periods, find_periods, stated_periods
from threatloom.verify.quantities import find_quantities
from threatloom.verify.splitting import split

WRITTEN = date(2024, 3, 12)


@pytest.mark.parametrize(
    ("claimed", "stated", "agree"),
    [
        ("in the spring of 2021", "on April 8, 2021", True),
        ("in the spring of 2021", "on 8 October 2021", False),
        ("in late October 2015", "On 30-October-2015", True),
        ("in early October 2015", "on 2015-10-30", False),
        ("towards the end of the first half of 2016", "in the second week of June 2016", True),
        ("in Q2 2019", "in mid-April 2019", True),
        ("in 2023", "last year", True),
        ("in February 2024", "last month", True),
        ("in February 2023", "last month", False),
        ("in November 2023", "in November", True),
        ("in November 2024", "in November", False),
        ("in September 2023", "six months ago", True),
        ("in June 2019", "on April 17, 2019. Two months later", True),
        ("in the summer of 2023", "last summer", True),
        ("by March 2020", "in 2018", True),
        ("by March 2020", "in June 2020", False),
        ("in May 2022", "between February and September 2022", True),
        ("in May 2022", "in February and September 2022", False),
        ("in 2022, in December of that year", "in December 2022", True),
    ],
)
def test_dates_agree_when_their_days_overlap(claimed, stated, agree):
    period = claimed_periods(claimed)[-1]
    assert any(map(period.meets, stated_periods(stated, WRITTEN))) == agree


def test_a_month_without_a_year_meets_that_month_of_any_year():
    (bare,) = find_periods("It returned in February.")
    assert [bare.meets(p) for p in find_periods("9 February 2019 and 9 May 2019")] == [True, False]


@pytest.mark.parametrize(
    "text", ["CVE-2021-44228", "Windows Server 2012", "May be a loader", "port 2022", "v1.2019.3"]
)
def test_what_only_looks_like_a_date_is_none(text):
    assert find_periods(text, WRITTEN) == []


@pytest.mark.parametrize(
    ("claimed", "stated", "agree"),
    [
        ("more than a thousand firms", "1,300 companies", True),
        ("about 25 gigabytes", "250 GB", False),
        ("about 2 TB", "1,900 gigabytes", True),
        ("roughly 400 dollars", "US$420", True),
        ("five botnets", "two botnets", False),
        ("twenty-five victims", "25 victims", True),
        ("thousands of emails", "4,000 emails", True),
        ("fewer than ten", "49 organisations", False),
        ("$1.5m", "1.5 million dollars", True),
    ],
)
def test_numbers_agree_when_their_ranges_overlap(claimed, stated, agree):
    (a,), (b,) = find_quantities(claimed), find_quantities(stated)
    assert a.meets(b) == agree


_PIECES = (
    "early|late|the end of|of|last|this|year|month|ago|later|two|a|99|0|31|February|May|2020|1999"
    "|2021-13-45|2021-02-31|-|,|and|between|million|$|about|thousands of|summer|yesterday|İ|ſix"
).split("|")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=9).map(" ".join), st.none() | st.dates())
def test_any_words_give_ordered_ranges_inside_the_text(text, written):
    for period in stated_periods(text, written):
        assert 0 <= period.start < period.end <= len(text) and period.first <= period.last
    for number in find_quantities(text):
        assert 0 <= number.start < number.end <= len(text) and number.low <= number.high


def test_the_model_reads_agreeing_details_in_the_claims_own_words():
    claim = "Moth hit more than a thousand firms in the spring of 2021."
    text = "On April 8, the group hit 1,300 firms."
    assert premise(claim, text, "Moth", date(2021, 5, 1)) == (
        "Moth: On the spring of 2021, the group hit more than a thousand firms."
    )
    assert "April 8" in premise(claim, text, "Moth", date(2019, 5, 1))


def test_an_alias_is_kept_where_the_sentence_gives_both_names():
    aliases = [("Moth", "APT99")]
    assert in_claims_names("APT99 uses Wick.", aliases) == "Moth uses Wick."
    assert in_claims_names("APT99 is Moth.", aliases) == "APT99 is Moth."


@pytest.mark.parametrize(
    ("sentence", "claims"),
    [
        (
            "Moth uses Wick, Tallow and Ember.",
            ["Moth uses Wick.", "Moth uses Tallow.", "Moth uses Ember."],
        ),
        (
            "Moth targets banks and has deployed Wick.",
            ["Moth targets banks.", "Moth has deployed Wick."],
        ),
        ("Moth, a spying group, uses Wick.", ["Moth uses Wick.", "Moth is a spying group."]),
        ("Moth uses Wick, which drops Ember.", ["Moth uses Wick.", "Wick drops Ember."]),
        ("Moth uses Wick; it targets banks.", ["Moth uses Wick.", "Moth targets banks."]),
        (
            "In 2020, Moth used Wick and stole card numbers.",
            ["In 2020, Moth used Wick.", "In 2020, Moth stole card numbers."],
        ),
        ("Moth moved data between Wick and Ember.", None),
        ("Moth does not use Wick and Ember.", None),
        ("Moth uses a loader that drops Wick and steals saved passwords.", None),
    ],
)
def test_a_sentence_is_cut_only_where_each_part_still_follows_from_it(sentence, claims):
    assert split(sentence, ["Moth", "Wick", "Tallow", "Ember"]) == (claims or [sentence])
