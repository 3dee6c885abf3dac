"""The Symbols page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QMenu, QPushButton, QWidget

from rbf_desktop.ink.symbols import DIGITS, SIGNS, UNKNOWN
from rbf_desktop.model.alphabet import own_symbols, symbol_name
from rbf_desktop.model.lessons import Lesson
from rbf_desktop.model.numbers import counted
from rbf_desktop.model.settings import preset
from rbf_desktop.recognition.examples import read_examples
from rbf_desktop.storage.datasets.dataset import lesson_images
from rbf_desktop.storage.datasets.drawings import write_lessons
from rbf_desktop.storage.datasets.sources import BUILTIN, Source
from rbf_desktop.ui.common.sheet import digit_sheet, drawing_sheet
from rbf_desktop.ui.common.trainer import Trainer
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.look import dialogs
from rbf_desktop.ui.look.thumbnails import Thumbnails
from rbf_desktop.ui.look.widgets import (
    DELETE_KEYS,
    STRETCH,
    Bar,
    button,
    caption,
    column,
    describe,
    heading,
    holder,
    label,
    lay_out,
    main_button,
    on_keys,
    row,
    shrinkable,
    tool,
)
from rbf_desktop.ui.symbols.cards import CardList, cards_of
from rbf_desktop.ui.symbols.collect import Collector

_EMPTY = "This alphabet has no symbols yet. Collect some, or draw one and type its name."
_HOW = "Each example counts at once. Training on them reads other drawings better."


class SymbolsPanel(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        trainer: Trainer,
        open_built_in: Callable[[], object],
        open_blank: Callable[[], object],
        focus_canvas: Callable[[], object],
    ) -> None:
        super().__init__()
        self._workspace, self._trainer = workspace, trainer
        self._chosen: str | None = None
        self._model: object = None
        self.importer = Worker(self)
        self.collector = Collector(workspace, focus_canvas)
        self.cards = CardList()
        self.examples = Thumbnails("Examples", "", 4.2)
        self.examples.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.train = main_button(
            "Train on them",
            self._train,
            "Train a new network on all examples.",
            "train on examples",
            "lightning",
        )
        self.start = QPushButton("Start from")
        self.start.setProperty("role", "menu")
        describe(
            self.start, "Start from", "Each of the two keeps its examples while you use the other."
        )
        menu = QMenu(self.start)
        menu.addAction("The built-in digits and signs", open_built_in)
        menu.addAction("Nothing: an alphabet of your own", partial(self._start_blank, open_blank))
        self.start.setMenu(menu)
        self.add = button(
            "Add…", self._add, "Name a new symbol, and draw it a few times.", icon="plus"
        )
        self.collect = button(
            "Collect…", self._collect, "Draw each symbol a few times.", icon="list-numbers"
        )
        self.load = tool(
            "download-simple", "Import", self._choose_files, "Import examples from drawings files."
        )
        self.export = tool(
            "export", "Export", self._export, "Export all examples as a drawings file."
        )
        self.undo = tool(
            "arrow-u-up-left", "Undo", workspace.undo_lesson, "Undo the latest change here."
        )
        self.with_digits = QCheckBox("With the built-in digits and signs")
        describe(self.with_digits, "With the built-in digits and signs", "Train on those too.")
        self.title = label(role="strong")
        shrinkable(self.title)
        self.rename = button("Rename…", self._rename, "Give this symbol another name.")
        self.merge = button("Merge…", self._merge, "Make this symbol and another one.")
        self.remove = tool(
            "trash",
            "Delete the symbol",
            self._delete_symbol,
            "Delete this symbol and its examples.",
        )
        self.move_to = button(
            "Move to…", self._move, "Give the selected examples to another symbol."
        )
        self.delete = button("Delete", self._delete_examples, "Delete the selected examples.")
        self.status, self.bar = caption(_HOW), Bar("Progress")
        self._editing = holder(
            column(
                row((self.title, 1), self.rename, self.merge, self.remove, spacing=0.3),
                (self.examples, 1),
                row((self.with_digits, 1), self.move_to, self.delete, spacing=0.3),
                spacing=0.3,
            )
        )
        shrinkable(self.with_digits, 8)
        tools = row(self.add, self.collect, STRETCH, self.load, self.export, self.undo, spacing=0.3)
        lay_out(
            self,
            column(
                heading("Symbols", self.start, self.train),
                tools,
                self.collector,
                (self.cards, 2),
                (self._editing, 1),
                self.bar,
                self.status,
                spacing=0.4,
            ),
        )
        self.setFocusProxy(self.cards)
        self._connect()

    def _connect(self) -> None:
        workspace, trainer = self._workspace, self._trainer
        self.cards.selectionModel().currentChanged.connect(self._show_examples)
        self.examples.selectionModel().selectionChanged.connect(self._enable)
        self.examples.activated.connect(self._put_on_canvas)
        on_keys(self.cards, DELETE_KEYS, self._delete_symbol)
        on_keys(self.examples, DELETE_KEYS, self._delete_examples)
        for name in (*DIGITS, *SIGNS, UNKNOWN):
            on_keys(self.examples, [name], partial(self._move_to, name))
        self.collector.ended.connect(self._enable)
        workspace.marks_changed.connect(self._enable)
        self.importer.failed.connect(workspace.failed)
        self.importer.progressed.connect(self.bar.report)
        trainer.progressed.connect(self.bar.report)
        trainer.said.connect(self.status.setText)
        for signal in (self.importer.changed, trainer.worker.changed):
            signal.connect(self._enable)
        workspace.model_changed.connect(self._refresh)
        workspace.replaced.connect(self.importer.cancel)
        workspace.replaced.connect(self.collector.stop)
        workspace.reading_changed.connect(self._enable_undo)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        recognizer = self._workspace.recognizer
        if recognizer.model is not self._model:
            self._model = recognizer.model
            self.with_digits.setChecked(not recognizer.judge.is_own_alphabet)
            self.status.setText(_HOW)
        self.cards.present(cards_of(recognizer), self._workspace.prompt or self._chosen)
        self._show_examples()

    def _show_examples(self) -> None:
        card = self.cards.current
        examples = card.examples if card else []
        self._chosen = card.name if card else None
        self.title.setText(f"“{card.title}”: {counted(len(examples), 'example')}" if card else "")
        self.examples.set_hint("The network knows this one from its training." if card else _EMPTY)
        self.examples.show_images([one.image for one in examples], [one.writer for one in examples])
        self._enable()

    def _enable(self) -> None:
        card, lessons = self.cards.current, self._workspace.document.lessons
        is_busy = self.importer.busy or self._trainer.worker.busy
        # A run under way would bring the old name back.
        for widget in (self.rename, self.merge, self.remove):
            widget.setEnabled(card is not None and not is_busy)
        for widget in (self.move_to, self.delete):
            widget.setEnabled(self.examples.selectionModel().hasSelection())
        for widget in (self.add, self.collect):
            widget.setEnabled(not self._workspace.prompt)
        self.export.setEnabled(bool(lessons))
        self.train.setEnabled(bool(lessons) and not is_busy)
        self.bar.setVisible(is_busy)
        self._editing.setVisible(self.collector.isHidden())
        self._enable_undo()

    def _enable_undo(self) -> None:
        self.undo.setEnabled(bool(self._workspace.history.lesson_edits))

    def _start_blank(self, open_blank: Callable[[], object]) -> None:
        open_blank()
        document = self._workspace.document
        if document.is_from_nothing and document.lessons:
            question = (
                f"Your last alphabet has {counted(len(document.lessons), 'unsaved example')}."
            )
            answers = {dialogs.Button.Reset: "Delete Them", dialogs.Button.Yes: "Go On with Them"}
            more = "To keep it and start another, go on and use File ▸ Save Model first."
            if dialogs.ask(self, question, more, answers) == dialogs.Button.Reset:
                self._workspace.change_lessons((), document.lessons, "Deleted the examples.")

    def _ask_name(self, answer: str | None) -> str | None:
        with dialogs.reporting(self):
            return symbol_name(answer) if answer and answer.strip() else None
        return None

    def _add(self) -> None:
        if name := self._ask_name(dialogs.ask_for_text(self, "What is the new symbol's name?")):
            with dialogs.reporting(self):
                self.collector.collect([name])
            self._enable()

    def _collect(self) -> None:
        alphabet = self._workspace.recognizer.alphabet
        is_own = self._workspace.recognizer.judge.is_own_alphabet
        self.collector.set_up(alphabet if is_own else own_symbols(alphabet) or DIGITS)
        self._enable()

    def _other_name(self, question: str) -> str | None:
        others = [name for name in self._workspace.recognizer.alphabet if name != self._chosen]
        return self._ask_name(dialogs.ask_for_name(self, question, others))

    def _rename(self) -> None:
        if card := self.cards.current:
            name = self._ask_name(dialogs.ask_for_text(self, f"Rename {card.title} as:", card.name))
            is_taken = name != card.name and name in self._workspace.recognizer.alphabet
            if not is_taken or dialogs.confirm(self, f"There is a {name} already. Merge the two?"):
                self._turn_into(name, "Renamed")

    def _merge(self) -> None:
        if card := self.cards.current:
            self._turn_into(self._other_name(f"Merge {card.title} into:"), "Merged")

    def _turn_into(self, name: str | None, verb: str) -> None:
        if (card := self.cards.current) and name and name != card.name:
            self._chosen, notice = name, f"{verb}: {card.title} is {name} now."
            self._workspace.change_lessons(
                self._workspace.document.renaming(card.name, name), (), notice
            )

    def _delete_symbol(self) -> None:
        if (card := self.cards.current) and self.remove.isEnabled():
            *_, renaming = self._workspace.document.renaming(card.name, UNKNOWN)
            self._workspace.change_lessons([renaming], card.examples, f"Deleted {card.title}.")

    def _selected(self) -> list[Lesson]:
        card = self.cards.current
        return [card.examples[i.row()] for i in self.examples.selectedIndexes()] if card else []

    def _move(self) -> None:
        if name := self._other_name("Move the selected examples to:"):
            self._move_to(name)

    def _move_to(self, name: str) -> None:
        if moved := [replace(lesson, label=name) for lesson in self._selected()]:
            self._workspace.change_lessons(moved, (), f"Moved to {name}.")

    def _delete_examples(self) -> None:
        if chosen := self._selected():
            self._workspace.change_lessons((), chosen, "Deleted.")

    def _put_on_canvas(self, index: QModelIndex) -> None:
        if card := self.cards.current:
            one = card.examples[index.row()]
            self._workspace.show(
                drawing_sheet(one.strokes) if one.strokes else digit_sheet(one.image, "Example")
            )

    def _choose_files(self) -> None:
        if paths := dialogs.choose_files(self, "Import examples", "Drawings (*.jsonl *.ndjson)"):
            self.import_files(paths)

    def import_files(self, paths: Sequence[Path]) -> None:
        def add(lessons: list[Lesson]) -> None:
            self._workspace.change_lessons(
                lessons, (), f"Imported {counted(len(lessons), 'example')}."
            )

        self.importer.start(read_examples(paths, self._workspace.document.lessons), add)

    def _export(self) -> None:
        if path := dialogs.choose_target(self, "Export the examples", Path("examples.jsonl")):
            with dialogs.reporting(self):
                write_lessons(path, self._workspace.document.lessons)
                self._workspace.noticed.emit(f"Exported the examples to {path}.")

    def _train(self) -> None:
        recognizer = self._workspace.recognizer
        sources: list[Source] = [BUILTIN] if self.with_digits.isChecked() else []
        known = {*DIGITS, *SIGNS} if sources else set()
        lost = [
            card.name for card in self.cards.cards if not card.examples and card.name not in known
        ]
        back = (
            sorted(known - set(recognizer.alphabet)) if not recognizer.judge.is_own_alphabet else []
        )
        changes = {
            "These have no examples, so the new network will not know them": lost,
            "These built-in symbols will come back": back,
        }
        warning = "\n".join(
            f"{text}: {' '.join(names):.200}" for text, names in changes.items() if names
        )
        if not warning or dialogs.confirm(self, "Train all the same?", warning):
            self._trainer.train(
                preset(), [*sources, lesson_images("your examples", recognizer.lessons)]
            )
