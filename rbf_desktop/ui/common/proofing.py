"""Checking a page: the commands that the picture, the Read page and the menus share."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from rbf_desktop.ink.pieces import Box
from rbf_desktop.model.alphabet import typed_symbol
from rbf_desktop.model.reading import SymbolReading
from rbf_desktop.recognition.pictures.corrections import SPACE
from rbf_desktop.ui.common.keys import ENTER, is_command, is_typed
from rbf_desktop.ui.common.sheet import Sheet
from rbf_desktop.ui.common.workspace import Workspace

_REMOVING_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


def step_page(workspace: Workspace, step: int) -> None:
    if (album := workspace.sheet.album) and 0 <= album.current + step < len(album.looks):
        workspace.change_album(replace(album, current=album.current + step))


def turn_right(workspace: Workspace) -> None:
    if album := workspace.sheet.album:
        now = workspace.reading.turn if album.look.turn is None else album.look.turn
        workspace.change_album(album.looking((now - 90) % 360, album.look.region))


def read_region(workspace: Workspace, region: Box | None) -> None:
    """The page keeps its turn. None reads all of it."""
    if (album := workspace.sheet.album) and region != album.look.region:
        turn = workspace.reading.turn if album.look.turn is None else album.look.turn
        workspace.change_album(album.looking(turn, region))


def next_doubt(workspace: Workspace) -> None:
    """Those in tables come first, and the words around them last."""
    reading, workspace.typed = workspace.reading, ()
    indices = {id(symbol): index for index, symbol in enumerate(reading.symbols)}
    in_tables = [indices[id(symbol)] for table in reading.tables for symbol in table.symbols]
    order = list(dict.fromkeys([*in_tables, *indices.values()]))
    if workspace.has_chosen and workspace.selected_index is not None:
        after = order.index(workspace.selected_index) + 1
        order = order[after:] + order[:after]
    symbols = reading.symbols
    if doubts := [index for index in order if not symbols[index].sure]:
        workspace.select(doubts[0])
    elif symbols:
        workspace.noticed.emit("Nothing on this page is in doubt.")


def confirm(workspace: Workspace) -> None:
    """The selected symbol is right as it stands; on to the next doubt."""
    if (symbol := workspace.selected) and not symbol.sure:
        workspace.correct([symbol], symbol.box, [symbol.symbol])
    next_doubt(workspace)


def is_proofing_key(workspace: Workspace, event: QKeyEvent) -> bool:
    is_editing = event.key() in (*_REMOVING_KEYS, *ENTER) and not is_command(event)
    return bool(workspace.sheet.album) and (is_typed(event) or is_editing)


def press(workspace: Workspace, event: QKeyEvent) -> None:
    """For a key of which `is_proofing_key` holds."""
    alphabet, symbol = workspace.recognizer.alphabet, workspace.selected
    name = typed_symbol(event.text(), alphabet)
    if symbol is None or event.isAutoRepeat():
        return
    typed = workspace.typed
    if event.key() == Qt.Key.Key_Backspace and typed:
        _type(workspace, symbol, typed[:-1])
    elif event.key() in _REMOVING_KEYS:
        workspace.correct([symbol], symbol.box, [])
    elif event.key() in ENTER:
        confirm(workspace)
    elif event.key() == Qt.Key.Key_N and name not in alphabet and not any(map(str.isalpha, typed)):
        next_doubt(workspace)
    elif typed or name != SPACE:
        _type(workspace, symbol, (*typed, name))


def _type(workspace: Workspace, symbol: SymbolReading, names: tuple[str, ...]) -> None:
    """One frame may hold a whole number, so keys add up until the selection moves on.

    With no key left, the symbol is as it was.
    """
    if (album := workspace.sheet.album) and workspace.typed:
        *earlier, (leaf, last) = album.corrections
        latest = [(leaf, replace(last, names=names))] if names else []
        changed = replace(album, corrections=(*earlier, *latest))
        workspace.continue_with(Sheet(album=changed), at_once=True)
    else:
        workspace.correct([symbol], symbol.box, names)
    workspace.typed = names
