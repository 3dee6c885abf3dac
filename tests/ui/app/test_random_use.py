"""Random sequences of real actions: no crash, hang, stale answer, leaked thread or growth."""

import gc
import re
import sys
import time

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from rbf_desktop.ui.look.dialogs import Button
from tests.paper import save_pages, table
from tests.storage.samples import drawings
from tests.ui.app.test_window import TABS
from tests.ui.user import LEFT, RIGHT, drag
from tests.writing import coverage, paint

REFUSALS = "No such file|Name at least one symbol"


def actions(user, rng, files):
    def scrawl(button):
        drag(user.canvas, rng.uniform(-20, 420, (rng.integers(1, 6), 2)), button)

    def in_tab(tab, *names):
        panel = user.tab(tab)
        if tab == "Symbols" and panel.examples.model().rowCount():
            user.click_item(panel.examples, 0)
        user.text, user.file = rng.choice(["π", "7", "<b>", "?", "a b"]), files[-1]
        user.click(getattr(panel, rng.choice(names)))

    def save():
        user.file = files[rng.integers(2)]
        user.press(rng.choice(["Ctrl+S", "Ctrl+Shift+S"]))

    return [
        lambda: user.draw(
            "".join(rng.choice(list("0123456789.+=Mπ三"), 2)), *rng.uniform(10, 200, 2)
        ),
        lambda: scrawl(LEFT),
        lambda: scrawl(RIGHT),
        lambda: user.press(rng.choice(["Ctrl+Z", "Ctrl+Y", "Esc", "Ctrl+C", "N"])),
        lambda: user.press(rng.choice(["Ctrl+R", "F8", "5", "Return", "PgDown"])),
        lambda: drag(user.find("picture"), rng.uniform(0, 400, (2, 2))),
        lambda: user.click(rng.choice(["undo", "redo", "clear", "pen"])),
        lambda: user.click(rng.choice(user.window.drawing.answer.outputs.keys)),
        lambda: in_tab("Train", "train", "train", "train", "pause", "cancel"),
        lambda: in_tab("Evaluate", "start", "cancel", "random"),
        lambda: in_tab("Playground", "run", "step", "reset"),
        lambda: in_tab("Symbols", "delete", "move_to", "undo", "undo", "rename", "merge", "remove"),
        lambda: in_tab("Symbols", "add", "collect", "export"),
        lambda: (user.tab("Train"), user.click("sweep")),
        lambda: (
            user.tab("Explain"),
            user.click("view " + rng.choice(["Why", "Network", "Map", "Weights"])),
        ),
        user.window.files.open_built_in,
        user.window.files.open_blank,
        lambda: (user.press("F6"), user.type(rng.choice(["π", "ab"])), user.press("Return")),
        lambda: user.press(rng.choice(["F6", "F7", "F9", "Ctrl+Shift+E", "Ctrl+Shift+P"])),
        lambda: user.tab(rng.choice(TABS)),
        lambda: user.drop(rng.choice(files)),
        lambda: time.sleep(0.03),
        save,
    ]


def test_random_use(start, small_file, digits_file, tmp_path, soak):
    paint(coverage("42")).save(tmp_path / "picture.png")
    table().save(tmp_path / "table.png")
    save_pages(tmp_path / "pages.pdf", "3.5", "1+2=")
    (tmp_path / "own.jsonl").write_text(drawings("7", "π"), "utf-8")
    names = "other.rbf", "picture.png", "table.png", "pages.pdf", "own.jsonl"
    files = [small_file, *(tmp_path / name for name in names)]
    rng = np.random.default_rng(0)
    blocks = []
    for _ in range(20 if soak else 2):
        user = start()
        user.use_data(digits_file, centers=30)
        choices = actions(user, rng, files)
        for _ in range(500 if soak else 120):
            user.reply = [Button.Save, Button.Discard, Button.Cancel][rng.integers(3)]
            choices[rng.integers(len(choices))]()
            QApplication.processEvents()
            assert all(re.search(REFUSALS, message) for message in user.messages())
            workspace = user.workspace
            if not workspace.sheet.album:
                (fresh,) = workspace.recognizer.read_inks([workspace.sheet.ink()])
                assert user.answer == fresh.text or len(fresh.rows) > 4
        user.reply = Button.Discard
        user.quit()
        assert user.gone
        del user, choices, workspace
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert blocks[-1] < 1.1 * blocks[0]
