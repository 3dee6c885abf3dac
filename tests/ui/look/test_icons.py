import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QToolButton

from rbf_desktop.ui.look.icons import show_icon


def test_the_minus_icon_is_a_flat_line_in_the_middle(qtbot):
    button = QToolButton()
    qtbot.addWidget(button)
    show_icon(button, "minus", lines=3)
    image = button.icon().pixmap(button.iconSize()).toImage()
    image = image.convertToFormat(QImage.Format.Format_Alpha8)
    padded = np.array(image.constBits()).reshape(image.height(), image.bytesPerLine())
    rows, columns = padded[:, : image.width()].nonzero()
    assert np.ptp(columns) > 4 * np.ptp(rows)
    assert abs(rows.mean() / image.height() - 0.5) < 0.1
