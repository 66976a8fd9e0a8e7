"""The operations on columns give what a loop over the rows gives."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlog.basics.columns import Coded, each, lookup

KEYS = st.lists(st.integers(-3, 12), max_size=30)


@settings(derandomize=True, deadline=None)
@given(KEYS, KEYS)
def test_lookup_tells_the_place_of_a_key_or_that_it_is_missing_or_repeated(keys, wanted):
    expected = [{0: -1, 1: key in keys and keys.index(key)}.get(keys.count(key), -2) for key in wanted]
    assert lookup(np.array(keys, np.int64), np.array(wanted, np.int64)).tolist() == expected


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.just("same"), st.integers(0, 4)), max_size=40))
def test_each_calls_the_function_once_for_each_distinct_row(rows):
    calls = []
    columns = [Coded.of(row[at] for row in rows) for at in range(3)]
    assert each(lambda *row: calls.append(row) or row, *columns).tolist() == rows
    assert sorted(calls) == sorted(set(rows))
