"""Checking a page: the commands that the picture, the Read page and the menus share."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from rbf_desktop.ink.pieces import Box
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.alphabet import typed_symbol
from rbf_desktop.ui.common.workspace import Workspace

_REMOVING_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
_CONFIRMING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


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
    symbols, now = workspace.reading.symbols, workspace.selected_index or 0
    doubts = [index for index, symbol in enumerate(symbols) if not symbol.sure]
    if doubts:
        is_first_jump = not workspace.has_chosen
        workspace.select(next((i for i in doubts if i > now or is_first_jump), doubts[0]))
    elif symbols:
        workspace.noticed.emit("Nothing on this page is in doubt.")


def confirm(workspace: Workspace) -> None:
    """The selected symbol is right as it stands; on to the next doubt."""
    if (symbol := workspace.selected) and not symbol.sure:
        workspace.select(workspace.selected_index or 0)
        workspace.correct([symbol], symbol.box, [symbol.symbol])
    next_doubt(workspace)


def is_proofing_key(workspace: Workspace, event: QKeyEvent) -> bool:
    commanding = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
    if event.modifiers() & commanding or not workspace.sheet.album:
        return False
    alphabet = workspace.recognizer.alphabet
    is_symbol = typed_symbol(event.text(), alphabet) in (*alphabet, UNKNOWN)
    return is_symbol or event.key() in (*_REMOVING_KEYS, *_CONFIRMING_KEYS, Qt.Key.Key_N)


def press(workspace: Workspace, event: QKeyEvent) -> None:
    """For a key of which `is_proofing_key` holds."""
    alphabet, symbol = workspace.recognizer.alphabet, workspace.selected
    name = typed_symbol(event.text(), alphabet)
    if symbol is None or event.isAutoRepeat():
        return
    if name in (*alphabet, UNKNOWN):
        workspace.correct([symbol], symbol.box, [name])
    elif event.key() in _REMOVING_KEYS:
        workspace.correct([symbol], symbol.box, [])
    elif event.key() in _CONFIRMING_KEYS:
        confirm(workspace)
    else:
        next_doubt(workspace)
