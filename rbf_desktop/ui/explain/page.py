"""The Explain tab."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from rbf_desktop.analysis.explanation import Explainer
from rbf_desktop.ui.common.widgets import caption, column, row
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.explain.views import Contributions, Directions, Gallery, Map


class ExplainPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._explainer: Explainer | None = None
        self.contributions, self.directions = Contributions(), Directions()
        self.gallery, self.map = Gallery(), Map()
        self._about_directions = caption()
        gallery = column(
            caption("All centers, with those like your digit lit and first."),
            (self.gallery, 1),
            self.gallery.scroller,
        )
        plane = column(caption("Centers, lessons (□) and your digit (○)."), (self.map, 1))
        self.setLayout(
            column(
                caption("An output is a sum: your digit's likeness to each unit × its weight."),
                (self.contributions, 2),
                self._about_directions,
                self.directions,
                (row((gallery, 4), (plane, 3)), 3),
            )
        )
        # The answer keeps up with the pen, and this tab follows between its movements.
        self._soon = QTimer(self, singleShot=True, interval=33)
        self._soon.timeout.connect(self._refresh)
        workspace.reading_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _follow(self) -> None:
        if not self._workspace.pen_moving:
            self._refresh()
        elif not self._soon.isActive():
            self._soon.start()

    def _refresh(self) -> None:
        self._soon.stop()
        if not self.isVisible():
            return
        recognizer, digit = self._workspace.recognizer, self._workspace.selected
        if self._explainer is None or self._explainer.recognizer is not recognizer:
            self._explainer = Explainer(recognizer)
            self._about_directions.setText(
                "The network compares digits by their edges, split into eight directions."
                if recognizer.model.encoder.projection
                else "The digit's edges in eight directions. This model compares pixels instead."
            )
        explanation = self._explainer.explain(digit.image, digit.symbol) if digit else None
        for view in (self.contributions, self.directions, self.gallery, self.map):
            view.present(self._explainer, explanation)
