"""python -m tools.make_pictures   Takes the docs' screenshots and animation from the window."""

import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from rbf_desktop import resources
from rbf_desktop.ink.strokes.ligatures import along
from rbf_desktop.recognition.document import Document, blank_file
from rbf_desktop.ui.app.window import MainWindow
from tests.ui.user import LEFT, User, drag, wait_until
from tests.writing import shaken, write

_IMAGES = resources.DOCS / "images"
_SIZE = 1200, 660
_ANIMATION_WIDTH = 1000


def _rest(seconds: float) -> None:
    end = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() > end)


def _picture(user: User, widget: QWidget | None = None) -> Image.Image:
    user.window.statusBar().clearMessage()
    QApplication.processEvents()
    return ImageQt.fromqpixmap((widget or user.window).grab()).convert("RGB")


def _shot(user: User, name: str, widget: QWidget | None = None) -> None:
    _rest(1.2)
    _picture(user, widget).save(_IMAGES / f"{name}.png", optimize=True)


def animation(user: User) -> None:
    frames: list[tuple[Image.Image, int]] = []

    def frame(milliseconds: int) -> None:
        picture = _picture(user)
        picture.thumbnail((_ANIMATION_WIDTH, _ANIMATION_WIDTH), Image.Resampling.LANCZOS)
        frames.append(
            (
                picture.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE),
                milliseconds,
            )
        )

    def draw(text: str, left: int, size: int) -> None:
        for stroke in write(text, 25, left, 150, size):
            points = [QPoint(*point) for point in along(stroke, 24)[0].round().astype(int).tolist()]
            QTest.mousePress(user.canvas, LEFT, pos=points[0])
            for index, point in enumerate(points):
                QTest.mouseMove(user.canvas, point)
                if index % 8 == 4 and len(stroke) > 1:
                    frame(70)
            QTest.mouseRelease(user.canvas, LEFT, pos=points[-1])
            frame(90)

    _rest(3)
    frame(1500)
    user.tab("Explain")
    draw("12.5+7=", 30, 85)
    user.workspace.select(5)
    frame(2200)
    user.click("view Network")
    frame(1800)
    user.click("view Why")
    user.click("clear")
    draw("2π", 130, 120)
    frame(900)
    user.type("π")
    frame(800)
    user.press("Return")
    frame(1500)
    user.press("Ctrl+Z")
    user.tab("Read")
    user.drop(resources.EXAMPLE_PAGE)
    user.wait_for(user.workspace.pictures)
    _rest(1.2)
    frame(2500)
    (first, *rest), durations = zip(*frames, strict=True)
    first.save(
        _IMAGES / "window.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


def screenshots(user: User, home: Path) -> None:
    user.press("F8")
    _shot(user, "read")
    user.click("clear")
    page = user.tab("Explain")
    user.draw("7", 170, 90, 200)
    _shot(user, "explain", page)
    user.click("view Network")
    _shot(user, "network", page)
    page = user.tab("Train")
    user.click(page.experiment)
    user.click("sweep")
    user.wait_for(page.worker)
    _shot(user, "train")
    page = user.tab("Playground")
    user.choose(page.pattern, "Spirals")
    page.units.setValue(40)
    page.noise.setValue(4)
    user.click(page.test)
    user.click(page.run)
    _rest(3)
    user.click(page.run)
    _shot(user, "playground", page)
    user.click("scheme")
    page = user.tab("Evaluate")
    user.click("evaluate")
    user.wait_for(page.worker)
    user.click_item(page.samples, 0)
    _shot(user, "evaluate")
    user.click("scheme")

    user.workspace.open_document(Document(home, blank_file(home)))
    page, rng = user.tab("Symbols"), np.random.default_rng(0)
    names = {"one": "一", "two": "二", "three": "三", "river": "川", "mouth": "口", "π": "π"}
    page.collector.collect(list(names))
    for count in range(21):
        for stroke in shaken(names[user.workspace.prompt], rng, x=150, y=100, size=180):
            drag(user.canvas, stroke)
        if count < 20:
            user.press("Return")
    _shot(user, "symbols")


def main() -> None:
    application = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        window = MainWindow(Path(home))
        window.appearance.choose("light")
        window.resize(*_SIZE)
        window.show()
        try:
            animation(User(window))
            screenshots(User(window), Path(home))
        finally:
            window.stop_work()
    application.quit()


if __name__ == "__main__":
    main()
