import pytest
from PySide6.QtCore import QLocale
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from rbf_desktop.ui.look.number_field import NumberField


def typed(qtbot, text, whole=False, language="en_US"):
    field = NumberField("Size", "", 0, 10_000, whole)
    qtbot.addWidget(field)
    field.setLocale(QLocale(language))
    field.setValue(7)
    field.selectAll()
    QTest.keyClicks(field, text)
    return field.number()


@pytest.mark.parametrize("language", ["en_US", "de_DE"])
@pytest.mark.parametrize(
    "text, whole, value",
    [
        ("1e-5", False, 1e-5),
        ("2.5E-12", False, 2.5e-12),
        ("0,001", False, 0.001),
        ("0.001", False, 0.001),
        (".5", False, 0.5),
        ("1e3", True, 1000),
        ("2,000", True, 2000),
        ("2 000", True, 2000),
    ],
)
def test_numbers_as_people_type_them(qtbot, text, whole, value, language):
    assert typed(qtbot, text, whole, language) == value


@pytest.mark.parametrize("text", ["1.5", "-3", "20000", "5k", "nan"])
def test_what_is_no_value_changes_nothing_and_says_why(qtbot, monkeypatch, text):
    notes = []
    monkeypatch.setattr(QToolTip, "showText", lambda _, note, __: notes.append(note))
    assert typed(qtbot, text, whole=True) == 7
    assert notes[-1] == "Size must be a whole number from 0 to 10000."
