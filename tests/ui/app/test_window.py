from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QProgressBar,
)

TABS = ["Train", "Explain", "Evaluate", "Playground", "Lessons"]


def test_controls_have_names_and_settings_have_tooltips(user):
    for name in TABS:
        user.tab(name)
    for kind in (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QProgressBar):
        for widget in user.window.findChildren(kind):
            part_of_another = isinstance(widget, QHeaderView) or widget.window() is not user.window
            if widget.metaObject().className().startswith("QTableCorner") or part_of_another:
                continue
            assert widget.accessibleName() or widget.objectName().startswith(("qt_", "Scroll")), (
                widget
            )
    fields = [*user.trainer.form.findChildren(QAbstractSpinBox), user.trainer.form.method]
    assert all(field.toolTip() for field in fields)


def test_everything_fits_1280_by_720(user, digits_file):
    user.click(user.trainer.advanced)
    user.use_data(digits_file)
    for name in TABS:
        user.tab(name)
        page = user.window.tabs.currentWidget()
        assert page.verticalScrollBar().maximum() == page.horizontalScrollBar().maximum() == 0, name
    assert user.window.size().toTuple() == (1280, 690)


def test_follows_a_dark_palette(user):
    light = QApplication.palette()
    plot = user.tab("Playground").plot
    QApplication.setPalette(QPalette(QColor("#333"), QColor("#222")))
    try:
        QApplication.processEvents()
        assert all(
            w.grab().toImage().pixelColor(9, 9).lightness() < 80 for w in (user.canvas, plot)
        )
    finally:
        QApplication.setPalette(light)


def test_the_window_remembers_its_size(start):
    user = start()
    user.window.resize(790, 600)
    size = user.window.size()
    user.quit()
    assert start(size=None).window.height() == size.height()
