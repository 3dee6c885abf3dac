from fractions import Fraction

import numpy as np
import pytest

from rbf_desktop.analysis.arithmetic import outcome


@pytest.mark.parametrize(
    "line, text",
    [
        ("12.5+7=", "19.5"),
        ("0.1+0.2=", "0.3"),
        ("7,89×10=", "78,9"),
        ("2+3×4=", "14"),
        ("10-2-3=", "5"),
        ("8÷4/2=", "1"),
        ("84:12=", "7"),
        ("2(3+4)=", "14"),
        ("-2×-50 =", "100"),
        ("1-1=", "0"),
        ("1/8-1=", "-0.875"),
        ("2/3=", "2/3 ≈ 0.666667"),
        ("1,234.5+1=", "1235.5"),
        ("1+1=2×5=", "10"),
        ("1/0=", "undefined: division by zero"),
        ("1,000+1=", "1,000 may be 1.000 or 1000"),
        ("12:30+1=", "12:30 may be a time; write ÷ to divide"),
        ("0.1+0.2=0.3", "✓ true"),
        ("2×3=6=5+1", "✓ true"),
        ("2+2=5", "✗ false"),
        ("2/3=0.67", "✗ false, but right if rounded"),
    ],
)
def test_outcomes(line, text):
    assert outcome(line).text == text


@pytest.mark.parametrize(
    "line", ["", "12", "=", "=5", "1+=", "(1=", "1)=", "1 2=", "?+1=", "1.2.3=", "(" * 900 + "1="]
)
def test_what_is_no_sum_has_no_outcome(line):
    assert outcome(line) is None


def test_random_sums_against_their_trees():
    rng = np.random.default_rng(0)

    def tree(depth):
        if not depth:
            return str(value := rng.integers(1, 99)), Fraction(int(value))
        (left, a), (right, b) = tree(depth - 1), tree(rng.integers(depth))
        sign, value = [("+", a + b), ("-", a - b), ("×", a * b), ("÷", a / (b or 1))][
            rng.integers(3 + (b != 0))
        ]
        return f"({left}{sign}{right})", value

    for _ in range(200):
        text, value = tree(3)
        assert outcome(f"{text}={value}").holds
