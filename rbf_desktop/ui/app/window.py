"""The main window: it puts the panels together and routes the commands."""

import os
from functools import partial
from pathlib import Path
from zipfile import is_zipfile

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from rbf_desktop.storage.datasets.folders import holds_data_set
from rbf_desktop.storage.models.model_file import SUFFIX
from rbf_desktop.storage.models.runs import RunStore
from rbf_desktop.storage.names import DOCUMENT_SUFFIXES, DRAWINGS_SUFFIXES, looks_like_data
from rbf_desktop.ui.app.appearance import Appearance
from rbf_desktop.ui.app.guide import Guide
from rbf_desktop.ui.app.menus import Command, Key, Role, build_menus
from rbf_desktop.ui.app.model_files import ModelFiles, last_document
from rbf_desktop.ui.app.model_status import ModelStatus
from rbf_desktop.ui.app.rail import PageEntry, Pages
from rbf_desktop.ui.common import proofing
from rbf_desktop.ui.common.data_picker import DataPicker
from rbf_desktop.ui.common.trainer import Trainer
from rbf_desktop.ui.common.worker import Worker
from rbf_desktop.ui.common.workspace import Workspace
from rbf_desktop.ui.drawing.panel import DrawingPanel
from rbf_desktop.ui.drawing.picture_view import ZOOM_STEP
from rbf_desktop.ui.explain.page import ExplainPanel
from rbf_desktop.ui.look import dialogs
from rbf_desktop.ui.look.widgets import DELETE_KEYS, label, tool
from rbf_desktop.ui.read.page import ReadPanel
from rbf_desktop.ui.symbols.page import SymbolsPanel
from rbf_desktop.ui.train.page import TrainPanel

_CLEAR_KEYS = ("Esc", *DELETE_KEYS)


class MainWindow(QMainWindow):
    def __init__(self, home: Path) -> None:
        """`home` is the folder for the settings, the unsaved lessons and the runs."""
        super().__init__()
        self._settings = QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat)
        self.appearance = Appearance(self._settings, self)
        store = RunStore(home)
        runs = store.load()
        document, notice = last_document(home, self._settings, runs)
        self.workspace = Workspace(document, self)
        self.trainer = Trainer(self.workspace, store, runs)
        self.files = ModelFiles(self, self.workspace, home, self._settings)
        self.drawing = DrawingPanel(self.workspace, self._choose_picture)
        self.train_panel = TrainPanel(self.trainer)
        self.read_panel = ReadPanel(self.workspace, self.focus_canvas)
        self.guide: Guide | None = None
        guide = tool("question", "Help", self._show_guide, "Open the guide (F1).", "help")
        self.pages = Pages(self.drawing, self._page_entries(), [self.appearance.switch, guide])
        self.pages.page("Train")  # so that its button and its bar belong to the window
        self.pages.show_page("Read")
        self.setCentralWidget(self.pages)
        self._status = ModelStatus(self.workspace)
        self._status_bar()
        self.statusBar().showMessage(notice)
        self._build_commands()
        self._restore_size()
        self.setAcceptDrops(True)
        self.drawing.canvas.setFocus()

        self.workspace.model_changed.connect(self._show_model)
        self.workspace.model_changed.connect(partial(self._withdraw, notice))
        self.workspace.opened.connect(self._show_pictures)
        self.workspace.may_drop = self._may_drop_corrections
        self.workspace.noticed.connect(lambda text: self.statusBar().showMessage(text, 6000))
        self.appearance.noticed.connect(self.workspace.noticed)
        self.workspace.failed.connect(lambda text: dialogs.warn(self, text))
        self._show_model()

    def _page_entries(self) -> dict[str, PageEntry]:
        # The pages with plots are imported when they are built, because those take long to load.
        def evaluate() -> QWidget:
            from rbf_desktop.ui.evaluate.page import EvaluatePanel

            return EvaluatePanel(self.workspace)

        def playground() -> QWidget:
            from rbf_desktop.ui.playground.page import PlaygroundPanel

            return PlaygroundPanel()

        explain = partial(ExplainPanel, self.workspace)
        symbols = partial(
            SymbolsPanel,
            self.workspace,
            self.trainer,
            self.files.open_built_in,
            self.files.open_blank,
            self.focus_canvas,
        )
        return {
            "Read": PageEntry("table", "Check and export what was read", lambda: self.read_panel),
            "Explain": PageEntry("lightbulb", "See why it answered", explain),
            "Train": PageEntry(
                "chart-line", "Train a network, or experiment", lambda: self.train_panel
            ),
            "Evaluate": PageEntry("target", "Count its mistakes", evaluate),
            "Symbols": PageEntry("translate", "Teach it your own alphabet", symbols),
            "Playground": PageEntry(
                "circles-three", "Watch a small network learn", playground, True
            ),
        }

    def _status_bar(self) -> None:
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        training = label(role="caption")
        self.trainer.progressed.connect(lambda done, _: training.setText(f"training {done:.0%}"))
        self.trainer.worker.changed.connect(lambda: training.setVisible(self.trainer.worker.busy))
        tools = (
            tool(
                "pencil-line",
                "Canvas",
                self._fold_canvas,
                "Fold the canvas away, or back (F7).",
                "fold canvas",
            ),
            tool(
                "columns", "Page", self._fold_page, "Fold the page away, or back (F9).", "fold page"
            ),
            tool("corners-out", "Full screen", self._toggle_full_screen, "Full screen (F11)."),
        )
        for widget in (training, self._status, *tools):
            bar.addPermanentWidget(widget)
        training.hide()

        def make_room(message: str) -> None:
            room = tools[0].x() - self._status.sizeHint().width()
            self._status.setVisible(
                not message or bar.fontMetrics().horizontalAdvance(message) < room
            )

        bar.messageChanged.connect(make_room)

    def _withdraw(self, notice: str) -> None:
        if self.statusBar().currentMessage() == notice:
            self.statusBar().clearMessage()

    def _fold_canvas(self) -> None:
        self.pages.fold(shows_canvas=not self.pages.shows_canvas)

    def _fold_page(self) -> None:
        self.pages.fold(shows_page=not self.pages.shows_page)

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def focus_canvas(self) -> None:
        self.pages.show_canvas()
        self.drawing.focus_surface()

    def _show_guide(self) -> None:
        self.guide = self.guide or Guide(self)
        self.guide.show()
        self.guide.raise_()
        self.guide.activateWindow()

    def _build_commands(self) -> None:
        files, workspace, drawing = self.files, self.workspace, self.drawing
        recent = QMenu("Open &Recent", self)
        recent.aboutToShow.connect(lambda: files.fill_recent(recent))
        recover = QMenu("&Recover Lessons", self)
        recover.aboutToShow.connect(lambda: files.fill_orphans(recover))
        step, zoom = partial(proofing.step_page, workspace), drawing.picture.zoom_by
        views = enumerate(self.pages.entries, start=1)
        size = self.appearance.step_zoom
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
                    Command("quit", "&Quit", self.close, ["Ctrl+Q"], role=Role.QuitRole),
                ],
                "&Edit": [
                    Command("undo", "&Undo", workspace.undo, [Key.Undo]),
                    Command("redo", "&Redo", workspace.redo, ["Ctrl+Shift+Z", "Ctrl+Y"]),
                    None,
                    Command("copy", "&Copy", self._copy, [Key.Copy]),
                    Command("paste", "Pa&ste Picture", self._paste, [Key.Paste]),
                    None,
                    Command("pen", "&Pen", drawing.pen.click, ["Ctrl+Shift+P"]),
                    Command("eraser", "&Eraser", drawing.eraser.click, ["Ctrl+Shift+E"]),
                    Command("clear", "C&lear", drawing.start_over, _CLEAR_KEYS, drawing),
                ],
                "&View": [
                    *(
                        Command(name, name, partial(self.pages.show_page, name), [f"Ctrl+{number}"])
                        for number, name in views
                    ),
                    Command("canvas", "Go to the Ca&nvas", self.focus_canvas, ["F6"]),
                    None,
                    Command("fold canvas", "Fold the Can&vas", self._fold_canvas, ["F7"]),
                    Command("fold page", "Fold the Pa&ge", self._fold_page, ["F9"]),
                    Command(
                        "full", "&Full Screen", self._toggle_full_screen, [Key.FullScreen, "F11"]
                    ),
                    None,
                    Command("larger", "&Larger", partial(size, 1), [Key.ZoomIn, "Ctrl+="]),
                    Command("smaller", "S&maller", partial(size, -1), [Key.ZoomOut]),
                    Command("usual", "&Usual Size", partial(size, 0), ["Ctrl+0"]),
                    self.appearance.menu,
                ],
                "&Picture": [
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
                    Command("in", "Zoom &In", partial(zoom, ZOOM_STEP), ["Ctrl+Up"]),
                    Command("out", "Zoom &Out", partial(zoom, 1 / ZOOM_STEP), ["Ctrl+Down"]),
                    Command("fit", "&Fit", drawing.picture.fit, ["Ctrl+Shift+Down"]),
                ],
                "&Model": [
                    Command("train", "&Train", self._train, ["Ctrl+T"]),
                    Command("text", "Teach the &Whole Text…", drawing.answer.ask_for_text, ["F2"]),
                    recover,
                    None,
                    Command("info", "&About This Model", self._describe_model, ["Ctrl+I"]),
                    Command("builtin", "Back to the &Built-in Model", files.open_built_in),
                ],
                "&Help": [
                    Command("help", "&Guide", self._show_guide, [Key.HelpContents, "F1"]),
                    Command("about", "&About", self._about, role=Role.AboutRole),
                ],
            },
        )

    def _restore_size(self) -> None:
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 700)))
        for key, restore in (
            ("size", self.restoreGeometry),
            ("halves", self.pages.splitter.restoreState),
        ):
            if isinstance(state := self._settings.value(key), QByteArray):
                restore(state)

    def _show_model(self) -> None:
        document = self.workspace.document
        self.setWindowTitle(f"{document.name.replace('[*]', '[*][*]')}[*] – {dialogs.TITLE}")
        self.setWindowModified(document.modified)
        self.files.remember_run()

    def _train(self) -> None:
        self.pages.show_page("Train")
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
        if self.pages.current != "Explain":
            self.pages.show_page("Read")
        self.focus_canvas()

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
        """A model, a data set, examples, or pictures. The page in view settles what is unclear."""
        current = self.pages.current
        takes_data = current in ("Train", "Evaluate")
        is_folder_of_data = os.path.isdir(path) and holds_data_set(path, is_expected=takes_data)
        is_data = looks_like_data(path) or is_folder_of_data
        page = self.pages.page(current)
        if isinstance(page, SymbolsPanel) and path.name.lower().endswith(DRAWINGS_SUFFIXES):
            page.import_files([path, *more])
        elif is_data:
            picker = self.pages.show_page(current if takes_data else "Train").findChild(DataPicker)
            if picker:
                picker.load(path)
        elif path.suffix.lower() == SUFFIX or is_zipfile(path):
            self.files.open(path)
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
        self._settings.setValue("halves", self.pages.splitter.saveState())
        self._settings.sync()
