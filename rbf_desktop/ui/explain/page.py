"""The Explain page."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from rbf_desktop.analysis.explanation import Explainer
from rbf_desktop.analysis.reasons import reason
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.explain.map import MapView
from rbf_desktop.ui.explain.network import NetworkView
from rbf_desktop.ui.explain.resemblance import Resemblance
from rbf_desktop.ui.explain.view import Case
from rbf_desktop.ui.explain.weights import WeightsView
from rbf_desktop.ui.look import theme
from rbf_desktop.ui.look.ink_painting import evidence_image
from rbf_desktop.ui.look.widgets import button, column, heading, label, lay_out, main_button, row

_NOTHING = "Write a symbol, or select one, and this page says why it reads as it does."


class ExplainPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._explainer: Explainer | None = None
        self.case: Case | None = None
        self.views: dict[str, Resemblance | NetworkView | MapView | WeightsView] = {
            "Why": Resemblance(),
            "Network": NetworkView(),
            "Map": MapView(),
            "Weights": WeightsView(),
        }
        self._stack, self._switch = QStackedWidget(), QButtonGroup(self)
        for place, (name, view) in enumerate(self.views.items()):
            self._stack.addWidget(view)
            choose = button(name, partial(self._choose, place), name=f"view {name}")
            choose.setCheckable(True)
            choose.setChecked(not place)
            self._switch.addButton(choose)
        self.sentence = label(_NOTHING, wrap=True, role="lead")
        self.sentence.setObjectName("reason")
        theme.follow(self, lambda: self.sentence.setFixedHeight(theme.lines(3.5)))
        self.next = main_button(
            "Next symbol",
            self._next,
            "Explain the next symbol of the reading.",
            "next symbol",
            "caret-right",
        )
        switch = row(*((one, 1) for one in self._switch.buttons()), spacing=0.2)
        lay_out(
            self,
            column(
                heading("Explain", self.next), self.sentence, switch, (self._stack, 1), spacing=0.3
            ),
        )
        self.setFocusProxy(self._switch.buttons()[0])
        # The answer keeps up with the pen, and this page follows between its movements.
        self._soon = QTimer(self, singleShot=True, interval=50)
        self._soon.timeout.connect(self._refresh)
        workspace.reading_changed.connect(self._follow)
        theme.follow(self, self._refresh)

    def _choose(self, place: int) -> None:
        self._stack.setCurrentIndex(place)
        self._refresh()

    def _next(self) -> None:
        self._workspace.select((self._workspace.selected_index or 0) + 1)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._paint_on_canvas(None)

    def _follow(self) -> None:
        if not self._workspace.pen_moving:
            self._refresh()
        elif not self._soon.isActive():
            self._soon.start()

    def _refresh(self) -> None:
        self._soon.stop()
        if not self.isVisible():
            return
        workspace = self._workspace
        recognizer, symbol = workspace.recognizer, workspace.selected
        if self._explainer is None or self._explainer.recognizer is not recognizer:
            self._explainer = Explainer(recognizer)
        explainer, self.case = self._explainer, None
        if symbol and symbol.image.any():
            named = "" if symbol.sure else symbol.alternative  # beside the answer
            explanation = explainer.explain(symbol.image, symbol.symbol, named)
            evidence = explainer.evidence(explanation, is_rough=workspace.pen_moving)
            self.case = Case(symbol, explanation, evidence)
        self.sentence.setText(reason(*self.case[:2], explainer.classes) if self.case else _NOTHING)
        self.next.setEnabled(len(workspace.reading.symbols) > 1)
        view = list(self.views.values())[self._stack.currentIndex()]
        view.present(explainer, self.case)
        is_painted = isinstance(view, Resemblance) and not workspace.pen_moving
        self._paint_on_canvas(self.case if is_painted else None)

    def _paint_on_canvas(self, case: Case | None) -> None:
        if case or self._workspace.evidence:
            self._workspace.evidence = case and (case.symbol, evidence_image(case.evidence))
            self._workspace.marks_changed.emit()
