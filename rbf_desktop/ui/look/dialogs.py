"""Messages and file choosers. A user's text is always shown as plain text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFileDialog, QInputDialog, QMessageBox, QWidget

from rbf_desktop.errors import RBFError
from rbf_desktop.ui.look.widgets import as_markup

TITLE = "RBF Desktop"
Button = QMessageBox.StandardButton


def message_box(
    parent: QWidget | None, icon: QMessageBox.Icon, text: str, more: str
) -> QMessageBox:
    box = QMessageBox(icon, TITLE, "", Button.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{more}".strip())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def warn(parent: QWidget, text: str) -> None:
    message_box(parent.window(), QMessageBox.Icon.Warning, text, "").open()


def inform(parent: QWidget, text: str, more: str) -> None:
    message_box(parent.window(), QMessageBox.Icon.Information, text, more).open()


@contextmanager
def reporting(parent: QWidget) -> Iterator[None]:
    """Show an RBFError to the user, and go on."""
    try:
        yield
    except RBFError as error:
        warn(parent, str(error))


def ask_to_save(parent: QWidget, name: str) -> Button:
    box = message_box(
        parent,
        QMessageBox.Icon.Question,
        f"Save the model “{name}”?",
        "It is not in a file of its own yet, and only the latest runs stay on the Train page. "
        "Your lessons are kept either way.",
    )
    box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
    return Button(box.exec() or Button.Cancel)


def choose_file(parent: QWidget, title: str, kinds: str, folder: str = "") -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, folder, f"{kinds};;All files (*)")[0]
    return Path(name) if name else None


def choose_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names = QFileDialog.getOpenFileNames(parent, title, "", f"{kinds};;All files (*)")[0]
    return list(map(Path, names))


def ask_for_text(parent: QWidget, question: str, text: str = "") -> str | None:
    answer, accepted = QInputDialog.getText(parent, TITLE, as_markup(question), text=text)
    return answer if accepted else None


def ask_for_name(parent: QWidget, question: str, names: Sequence[str]) -> str | None:
    """One of these, or a new one."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(TITLE)
    dialog.setLabelText(as_markup(question))
    dialog.setComboBoxEditable(True)
    dialog.setComboBoxItems(list(names) or [""])
    for box in dialog.findChildren(QComboBox):
        box.setCompleter(None)  # type: ignore[arg-type]  # it would make an A or a star of an a
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    answer = dialog.textValue() if dialog.exec() else None
    dialog.deleteLater()
    return answer


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def choose_target(
    parent: QWidget, title: str, suggestion: Path, suffixes: Sequence[str] = ()
) -> Path | None:
    """A file to write, with one of `suffixes`, or else that of `suggestion`."""
    kinds = {f"*{suffix}": suffix for suffix in suffixes or [suggestion.suffix]}
    name, kind = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(kinds))
    if not name or name.lower().endswith(tuple(kinds.values())):
        return Path(name) if name else None
    path = Path(name + kinds.get(kind, suggestion.suffix))
    if not path.exists():
        return path
    # The chooser asked about the name as typed, not about this one.
    return path if confirm(parent, f"Replace {path.name}?") else None


def confirm(parent: QWidget, question: str, more: str = "") -> bool:
    return ask(parent, question, more, {Button.Yes: "", Button.No: ""}) == Button.Yes


def ask(parent: QWidget, question: str, more: str, answers: dict[Button, str]) -> Button:
    """`answers` has each button's text, or none for its usual one. The last is the safe one."""
    box = message_box(parent, QMessageBox.Icon.Question, question, more)
    box.setStandardButtons(Button.NoButton)
    for answer, text in answers.items():
        added = box.addButton(answer)
        added.setText(text or added.text())
    safe = list(answers)[-1]
    box.setDefaultButton(safe)
    box.setEscapeButton(safe)
    return Button(box.exec() or safe)
