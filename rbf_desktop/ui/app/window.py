"""The main window: it puts the panels together and routes the commands."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from zipfile import is_zipfile

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QMainWindow,
    QMenu,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QWidget,
)

from rbf_desktop.storage.datasets.folders import holds_data_set
from rbf_desktop.storage.models.model_file import SUFFIX
from rbf_desktop.storage.models.runs import RunStore
from rbf_desktop.storage.names import DOCUMENT_SUFFIXES, looks_like_data
from rbf_desktop.ui.app.menus import Command, Key, build_menus
from rbf_desktop.ui.app.model_files import ModelFiles, last_document
from rbf_desktop.ui.app.model_status import ModelStatus
from rbf_desktop.ui.common import dialogs, proofing
from rbf_desktop.ui.common.widgets import DELETE_KEYS, describe
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.drawing.panel import DrawingPanel
from rbf_desktop.ui.drawing.picture_view import ZOOM_STEP
from rbf_desktop.ui.evaluate.page import EvaluatePanel
from rbf_desktop.ui.explain.page import ExplainPanel
from rbf_desktop.ui.lessons.page import LessonsPanel
from rbf_desktop.ui.playground.page import PlaygroundPanel
from rbf_desktop.ui.read.page import ReadPanel
from rbf_desktop.ui.train.page import TrainPanel

_HELP = """\
Draw a digit, a number or a sum, or drop or paste a picture of one.

Click a symbol, or use ← and →, to select it.
A digit or a sign: teach the selected one (* for ×, % for ÷, ? for no symbol).
F2: teach the whole text.
P: pen.  E: eraser.  Esc: clear.
Ctrl+Z, Ctrl+Shift+Z: undo, redo.  Ctrl+C: copy the text.
Ctrl+T: train.  Ctrl+1 to Ctrl+6: go to a tab.

On a picture, N jumps to the next doubt, typing corrects it, and Enter confirms it.
Drag to read a region. The wheel zooms, and the right button pans.
Ctrl+R: turn.  Page Up, Page Down: other pages.  Ctrl+E: export."""
_CLEAR_KEYS = ("Esc", *DELETE_KEYS)


class MainWindow(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for the settings, the unsaved lessons and the runs."""
        super().__init__()
        self._settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)
        store = RunStore(home)
        runs = store.load()
        document, notice = last_document(home, self._settings, runs)
        self.workspace = Workspace(document, self)
        self.files = ModelFiles(self, self.workspace, home, self._settings)
        self.drawing = DrawingPanel(self.workspace)
        self.train_panel = TrainPanel(self.workspace, store, runs)
        self.read_panel = ReadPanel(self.workspace, self.drawing.focus_surface)
        # The other tabs are built when first shown, so that the window starts sooner.
        self._builders: dict[str, Callable[[], QWidget]] = {
            "Read": lambda: self.read_panel,
            "Train": lambda: self.train_panel,
            "Explain": partial(ExplainPanel, self.workspace),
            "Evaluate": partial(EvaluatePanel, self.workspace),
            "Playground": PlaygroundPanel,
            "Lessons": partial(LessonsPanel, self.workspace),
        }
        self._pages = {name: QScrollArea(widgetResizable=True) for name in self._builders}
        self.tabs = QTabWidget()
        describe(self.tabs.tabBar(), "Views")
        for name, page in self._pages.items():
            page.setFrameShape(QFrame.Shape.NoFrame)
            page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.tabs.addTab(page, name)
        self.tabs.currentChanged.connect(lambda index: self.show_tab(self.tabs.tabText(index)))
        self.show_tab("Read")  # so that it belongs to the window
        self.show_tab("Train")
        self._splitter = QSplitter(childrenCollapsible=False)
        self._splitter.addWidget(self.drawing)
        self._splitter.addWidget(self.tabs)
        self._splitter.setContentsMargins(0, 6, 8, 0)
        self.setCentralWidget(self._splitter)
        self._status = ModelStatus(self.workspace)
        self.statusBar().addPermanentWidget(self._status)
        self.statusBar().showMessage(notice)
        self._build_commands()
        self._restore_size()
        self.setAcceptDrops(True)
        self.drawing.canvas.setFocus()

        self.workspace.model_changed.connect(self._show_model)
        self.workspace.opened.connect(self._show_pictures)
        self.workspace.may_drop = self._may_drop_corrections
        self.workspace.noticed.connect(lambda text: self.statusBar().showMessage(text, 6000))
        self.workspace.failed.connect(lambda text: dialogs.warn(self, text))
        self._show_model()

    def _build_commands(self) -> None:
        files, workspace, drawing = self.files, self.workspace, self.drawing
        recent = QMenu("Open &Recent", self)
        recent.aboutToShow.connect(lambda: files.fill_recent(recent))
        recover = QMenu("&Recover Lessons", self)
        recover.aboutToShow.connect(lambda: files.fill_orphans(recover))
        step, zoom = partial(proofing.step_page, workspace), drawing.picture.zoom_by
        views = enumerate(self._pages, start=1)
        self.commands = build_menus(
            self,
            {
                "&File": [
                    Command("open", "&Open Model…", files.choose_and_open, [Key.Open]),
                    recent,
                    Command("picture", "Open &Picture…", self._choose_picture, ["Ctrl+Shift+O"]),
                    Command("folder", "Open &Folder of Pictures…", self._choose_folder),
                    Command("export", "&Export Cells…", self.read_panel.export, ["Ctrl+E"]),
                    None,
                    Command("save", "&Save Model", files.save, [Key.Save]),
                    Command("save as", "Save Model &As…", files.save_as, ["Ctrl+Shift+S"]),
                    None,
                    Command("quit", "&Quit", self.close, ["Ctrl+Q"]),
                ],
                "&Edit": [
                    Command("undo", "&Undo", workspace.undo, [Key.Undo]),
                    Command("redo", "&Redo", workspace.redo, ["Ctrl+Shift+Z", "Ctrl+Y"]),
                    None,
                    Command("copy", "&Copy", self._copy, [Key.Copy]),
                    Command("paste", "Pa&ste Picture", self._paste, [Key.Paste]),
                    None,
                    Command("pen", "&Pen", drawing.pen.click, ["P"], drawing),
                    Command("eraser", "&Eraser", drawing.eraser.click, ["E"], drawing),
                    Command("clear", "C&lear", drawing.start_over, _CLEAR_KEYS, drawing),
                ],
                "&View": [
                    Command(name, name, partial(self.show_tab, name), [f"Ctrl+{number}"])
                    for number, name in views
                ],
                "&Page": [
                    Command(
                        "doubt", "&Next Doubt", partial(proofing.next_doubt, workspace), ["F8"]
                    ),
                    None,
                    Command("previous", "&Previous Page", partial(step, -1), ["PgUp"], drawing),
                    Command("next", "Ne&xt Page", partial(step, 1), ["PgDown"], drawing),
                    None,
                    Command(
                        "turn", "&Turn Right", partial(proofing.turn_right, workspace), ["Ctrl+R"]
                    ),
                    Command("in", "Zoom &In", partial(zoom, ZOOM_STEP), [Key.ZoomIn, "Ctrl+="]),
                    Command("out", "Zoom &Out", partial(zoom, 1 / ZOOM_STEP), [Key.ZoomOut]),
                    Command("fit", "&Fit", drawing.picture.fit, ["Ctrl+0"]),
                ],
                "&Model": [
                    Command("train", "&Train", self._train, ["Ctrl+T"]),
                    Command("text", "Teach the &Whole Text…", drawing.answer.ask_for_text, ["F2"]),
                    recover,
                    None,
                    Command("info", "&About This Model", self._describe_model, ["Ctrl+I"]),
                    Command("builtin", "Back to the &Built-in Model", partial(files.open, None)),
                ],
                "&Help": [
                    Command(
                        "help", "&How to Use", partial(dialogs.inform, self, _HELP, ""), ["F1"]
                    ),
                    Command("about", "&About", self._about),
                ],
            },
        )

    def show_tab(self, name: str) -> QWidget:
        page = self._pages[name]
        panel = page.widget()
        if panel is None:
            page.setWidget(panel := self._builders[name]())
        self.tabs.setCurrentWidget(page)
        return panel

    def _restore_size(self) -> None:
        self.resize(self.screen().availableSize().boundedTo(QSize(1240, 680)))
        self._splitter.setSizes([1000, 1080])
        for key, restore in (
            ("size", self.restoreGeometry),
            ("split", self._splitter.restoreState),
        ):
            if isinstance(state := self._settings.value(key), QByteArray):
                restore(state)

    def _show_model(self) -> None:
        document = self.workspace.document
        self.setWindowTitle(f"{document.name.replace('[*]', '[*][*]')}[*] – {dialogs.TITLE}")
        self.setWindowModified(document.modified)
        self.files.remember_run()

    def _train(self) -> None:
        self.show_tab("Train")
        self.train_panel.start()

    def _describe_model(self) -> None:
        document = self.workspace.document
        facts = document.recognizer.model.describe().items()
        dialogs.inform(self, document.name, "\n".join(f"{name}: {value}" for name, value in facts))

    def _about(self) -> None:
        from importlib.metadata import version  # slow to import, and rarely needed

        credit = "MNIST is by Yann LeCun, Corinna Cortes and Christopher Burges (CC BY-SA 3.0)."
        dialogs.inform(self, f"{dialogs.TITLE} {version('rbf-desktop')}, MIT licence", credit)

    def _copy(self) -> None:
        reading = self.workspace.reading
        if self.workspace.sheet.album or reading.tables:
            self.read_panel.copy()
        elif reading.text:
            QApplication.clipboard().setText(reading.text)
            self.workspace.noticed.emit("Copied the text.")

    def _show_pictures(self) -> None:
        if self.tabs.currentWidget() is not self._pages["Explain"]:
            self.show_tab("Read")
        self.drawing.focus_surface()

    def _may_drop_corrections(self, count: int) -> bool:
        answers = {dialogs.Button.Discard: "Discard", dialogs.Button.Cancel: ""}
        more = f"Corrections that are neither exported nor copied: {count}."
        return (
            dialogs.ask(self, "Discard your corrections?", more, answers) == dialogs.Button.Discard
        )

    def _choose_picture(self) -> None:
        kinds = f"Pictures and PDFs ({' '.join('*' + suffix for suffix in DOCUMENT_SUFFIXES)})"
        if path := dialogs.choose_file(self, "Open a picture", kinds):
            self.workspace.open_pictures([path])

    def _choose_folder(self) -> None:
        if path := dialogs.choose_folder(self, "Open a folder of pictures"):
            self.workspace.open_pictures([path])

    def open(self, path: Path, *more: Path) -> None:
        """A model, a data set, or pictures."""
        is_data = looks_like_data(path) or (os.path.isdir(path) and holds_data_set(path))
        if not is_data and (path.suffix.lower() == SUFFIX or is_zipfile(path)):
            self.files.open(path)
        elif is_data:
            on_evaluate = self.tabs.currentWidget() is self._pages["Evaluate"]
            panel = self.show_tab("Evaluate" if on_evaluate else "Train")
            if isinstance(panel, EvaluatePanel | TrainPanel):
                panel.data.load(path)
        else:
            self.workspace.open_pictures([path, *more])

    def _receive(self, data: QMimeData | None) -> None:
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()] if data else []
        if files:
            self.open(*map(Path, files))
        elif data and data.hasImage():
            self.workspace.open_pictures(QImage(data.imageData()))
        else:
            self.workspace.noticed.emit("There is no picture or file to open.")

    def _paste(self) -> None:
        self._receive(QApplication.clipboard().mimeData())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if data.hasImage() or any(url.isLocalFile() for url in data.urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        # A move would have the source delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._receive(event.mimeData())

    def stop_work(self) -> None:
        self._status.timer.stop()
        for worker in self.findChildren(Worker):
            worker.stop()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.workspace.may_leave() and self.files.may_drop_model()):
            event.ignore()
            return
        self.files.forget_run()
        self.stop_work()
        self._settings.setValue("size", self.saveGeometry())
        self._settings.setValue("split", self._splitter.saveState())
        self._settings.sync()
