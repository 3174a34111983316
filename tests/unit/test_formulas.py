import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzleq.api_cli.output.formulas import guard, unguard


@pytest.mark.parametrize(
    "text", ["=2+2", "+A1", "-1+2", "@SUM(A1)", "\tx", "\rx", "  =1", "-", "'=1", "\uff1d1"]
)
def test_text_that_a_spreadsheet_would_run_gets_an_apostrophe(text):
    assert guard(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "-1", "+3", "-0.5", "-1e-6", "0123", "a=b", "'tis", "'"])
def test_numbers_and_harmless_text_stay_as_they_are(text):
    assert guard(text) == text
    assert unguard(text) == text


@given(st.text("'=-+@1. \ta", max_size=5) | st.text())
def test_unguard_undoes_guard(text):
    assert unguard(guard(text)) == text
