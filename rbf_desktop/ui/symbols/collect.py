"""Collecting an alphabet: the user is asked for one drawing after another."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from rbf_desktop import limits
from rbf_desktop.errors import RBFError
from rbf_desktop.model.alphabet import in_order, symbol_name
from rbf_desktop.model.lessons import Lesson, writer_name
from rbf_desktop.model.numbers import counted
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import dialogs
from rbf_desktop.ui.look.number_field import NumberField
from rbf_desktop.ui.look.widgets import (
    CENTER,
    STRETCH,
    Bar,
    button,
    caption,
    column,
    describe,
    holder,
    label,
    lay_out,
    row,
    shrinkable,
)

_USUAL_ROUNDS = 5
# A name with a space stands in quotes. A lone quote is a name too.
_WORD = re.compile(r'(?<!\S)"(\S[^"]* [^"]*(?<=\S))"(?!\S)|(\S+)')
_LISTING_COMMA = re.compile(r"(?<=[^\s,]), ")


def _still_wanted(names: list[str], rounds: int, drawn: Counter[str]) -> list[str]:
    """A writer who was interrupted goes on from there, and one who had finished starts anew.

    Round by round, since drawings of one symbol in a row come out too much alike.
    """
    missing = [name for done in range(rounds) for name in names if drawn[name] <= done]
    return missing or names * rounds


class Collector(QFrame):
    """First it asks what to collect, and then it prompts. Each drawing is a lesson at once."""

    ended = Signal()

    def __init__(self, workspace: Workspace, focus_canvas: Callable[[], object]) -> None:
        super().__init__()
        self._workspace, self._focus_canvas = workspace, focus_canvas
        self._queue: list[str] = []
        self._taken: list[list[Lesson]] = []  # for each prompt so far; none if it was skipped
        self.names, self.writer = QLineEdit(), QLineEdit()
        self.names.setMaxLength(limits.SYMBOLS * (limits.NAME_CHARACTERS + 1))
        self.names.setPlaceholderText("with spaces between: α β γ star")
        self.writer.setPlaceholderText("optional")
        describe(self.names, "Symbols", "Their names, with spaces between.")
        describe(self.writer, "Writer", "Training tests itself on writers that it has not seen.")
        self.rounds = NumberField(
            "Drawings of each", "Five are enough to start with.", 1, 100, whole=True
        )
        self.rounds.setValue(_USUAL_ROUNDS)
        self.begin = button("Start", self._begin, name="start collecting", icon="play")
        self._setup = holder(
            column(
                row(label("Symbols"), (self.names, 1)),
                row(label("Writer"), (self.writer, 3), label("Drawings of each"), (self.rounds, 1)),
                row(STRETCH, button("Cancel", self.stop), self.begin),
            )
        )
        self.prompt, self.bar = label(role="prompt"), Bar("Collected so far")
        self.prompt.setAlignment(CENTER)
        shrinkable(self.prompt)
        self.next = button(
            "Next", self._take, "Keep this drawing (Enter).", "keep drawing", "check"
        )
        self.back = button("Back", self._back, "Take back the last drawing.")
        self.skip = button("Skip", partial(self._advance, []), "Go on without this one.")
        self.done = button("Stop", self.stop, "What you have drawn stays.")
        buttons = self.back, self.skip, self.done, self.next
        for one in buttons:
            one.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        about = caption("Draw it on the canvas, then press Enter.")
        self._prompting = holder(
            column(row((self.prompt, 1), (column(about, self.bar), 2)), row(*buttons))
        )
        self.setProperty("role", "card")
        lay_out(self, column(self._setup, self._prompting))
        for field in (self.names, self.writer, self.rounds.lineEdit()):
            field.returnPressed.connect(self._begin)
        workspace.submitted.connect(self._take)
        workspace.reading_changed.connect(
            lambda: self.next.setEnabled(bool(workspace.sheet.strokes))
        )
        self.hide()

    def set_up(self, names: Sequence[str]) -> None:
        self._ask_for("")
        self.names.setText(" ".join(f'"{name}"' if " " in name else name for name in names))
        self._show(prompting=False)
        self.names.setFocus()

    def _show(self, prompting: bool) -> None:
        self._setup.setVisible(not prompting)
        self._prompting.setVisible(prompting)
        self.show()

    def _begin(self) -> None:
        with dialogs.reporting(self):
            words = _WORD.findall(_LISTING_COMMA.sub(" ", self.names.text()))
            self.collect(list(dict.fromkeys(symbol_name(quoted or word) for quoted, word in words)))

    def collect(self, names: list[str]) -> None:
        if not names:
            raise RBFError("Name at least one symbol to collect.")
        recognizer = self._workspace.recognizer
        in_order([*recognizer.alphabet, *names])  # which refuses too many
        writer = writer_name(self.writer.text())
        drawn = Counter(one.label for one in recognizer.lessons if one.writer == writer)
        queue = _still_wanted(names, int(self.rounds.number()), drawn)
        limits.check(len(recognizer.lessons) + len(queue), limits.LESSONS, "examples")
        self._queue, self._taken = queue, []
        self._show(prompting=True)
        self._prompt()

    def _take(self) -> None:
        workspace = self._workspace
        if not workspace.prompt or not workspace.sheet.strokes:
            return
        (lesson,) = workspace.recognizer.lessons_for(workspace.ink, [workspace.prompt])
        lesson = replace(lesson, writer=writer_name(self.writer.text()))
        for other in workspace.document.lessons:
            if other.label != lesson.label and np.array_equal(other.image, lesson.image):
                workspace.noticed.emit(
                    f"That is just how {other.label} looks. Draw it another way."
                )
                return
        workspace.change_lessons([lesson], (), f"Kept a drawing of {lesson.label}.")
        if lesson in workspace.document.lessons:
            self._advance([lesson])

    def _advance(self, taken: list[Lesson]) -> None:
        self._taken.append(taken)
        self._prompt()

    def _back(self) -> None:
        if taken := self._taken.pop():
            self._workspace.change_lessons((), taken, "Took back the last drawing.")
        self._prompt()

    def _prompt(self) -> None:
        done, count = len(self._taken), len(self._queue)
        self._workspace.clear()
        if done == count or not self._workspace.sheet.empty:
            self.stop()
            drawings = counted(sum(map(len, self._taken)), "drawing")
            self._workspace.noticed.emit(f"Collected {drawings}. Now train on them.")
            return
        self.prompt.setText(self._queue[done])
        self.bar.report(done / count, f"{done + 1} of {count}")
        self.back.setEnabled(done > 0)
        self.next.setEnabled(False)
        self._ask_for(self._queue[done])
        self._focus_canvas()

    def _ask_for(self, name: str) -> None:
        self._workspace.prompt = name
        self._workspace.marks_changed.emit()

    def stop(self) -> None:
        self._ask_for("")
        self.hide()
        self.ended.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        """On another page, the canvas is itself again."""
        if not event.spontaneous():
            self._ask_for("")

    def showEvent(self, event: QShowEvent) -> None:
        if self._prompting.isVisibleTo(self) and len(self._taken) < len(self._queue):
            self._ask_for(self._queue[len(self._taken)])
