"""The manual, in a window of its own."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from rbf_desktop import resources
from rbf_desktop.ui.look import dialogs, theme
from rbf_desktop.ui.look.widgets import STRETCH, button, column, describe, lay_out, row

_SIZE = 52, 36  # lines


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        path = resources.DOCS / (name.toString() if isinstance(name, QUrl) else name)
        picture = QImage(str(path))
        width = min(picture.width(), theme.lines(_SIZE[0] - 6))
        return (
            picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            if width
            else None
        )


class Guide(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Guide – {dialogs.TITLE}")
        self.browser, self._page = _Browser(), "guide.md"
        self.browser.setOpenLinks(False)
        self.browser.anchorClicked.connect(self._follow)
        self.browser.document().setDocumentMargin(theme.lines())
        describe(self.browser, "Guide")
        pages = {
            "User guide": "guide.md",
            "How it reads": "how-it-reads.md",
            "Formats": "formats.md",
        }
        links = [button(text, partial(self.open_page, name)) for text, name in pages.items()]
        lay_out(self, column(row(*links, STRETCH, button("Close", self.close)), (self.browser, 1)))
        self.resize(self.screen().availableSize().boundedTo(QSize(*map(theme.lines, _SIZE))))
        self.browser.setFocus()
        self.open_page(self._page)

    def open_page(self, name: str, section: str = "") -> None:
        self._page = name
        self.browser.setMarkdown((resources.DOCS / name).read_text("utf-8"))
        block = self.browser.document().begin()
        while section and block.isValid():
            if (
                block.blockFormat().headingLevel()
                and block.text().lower().replace(" ", "-") == section
            ):
                self.browser.moveCursor(
                    QTextCursor.MoveOperation.End
                )  # so that it comes to the top
                self.browser.setTextCursor(QTextCursor(block))
            block = block.next()

    def _follow(self, link: QUrl) -> None:
        name = link.path() or self._page
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif name.endswith(".md") and (resources.DOCS / name).is_file():
            self.open_page(name, link.fragment())
