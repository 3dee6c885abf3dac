"""Whole pages for tests: tables, and photos of them."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.writing import coverage, paint, shadow

TABLE = [["1", "3.25", "-42"], ["2", "", "708"], ["3", "6.90", "56"], ["4", "8.47", "930"]]
CELL, MARGIN = np.array([230, 90]), 70


def table_ink(cells=TABLE, rules=True, size=44):
    counts = np.array([len(cells[0]), len(cells)])
    width, height = (CELL * counts + 2 * MARGIN).tolist()
    ink = np.zeros((height, width), np.float32)
    for row, texts in enumerate(cells):
        for column, text in enumerate(texts):
            if text:
                left, top = MARGIN + CELL * [column, row]
                own = coverage(text, size, 4, page=tuple(CELL.tolist()), at=(35, 22))
                ink[top : top + CELL[1], left : left + CELL[0]] = own
    for step in range(rules * (counts[0] + 1)):
        ink[MARGIN : height - MARGIN + 2, MARGIN + CELL[0] * step :][:, :2] = 0.8
    for step in range(rules * (counts[1] + 1)):
        ink[MARGIN + CELL[1] * step :, MARGIN : width - MARGIN + 2][:2] = 0.8
    return ink


def table(cells=TABLE, rules=True):
    return paint(table_ink(cells, rules), noise=2)


def photographed(ink, seed=0):
    """On a desk, in perspective, a little bent, and in shadow."""
    rng = np.random.default_rng(seed)
    y, x = np.indices(ink.shape, np.float32)
    bent = cv2.remap(ink, x, y + 5 * np.sin(np.pi * x / ink.shape[1]), cv2.INTER_LINEAR)
    sheet = np.asarray(paint(bent, light=shadow(ink), noise=3, seed=seed))
    size = np.array(ink.shape[::-1])
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]] * size)
    placed = np.float32(corners + 110 + rng.uniform(-45, 45, (4, 2)))
    matrix = cv2.getPerspectiveTransform(corners, placed)
    desk = cv2.warpPerspective(sheet, matrix, (size + 220).tolist(), borderValue=(70, 45, 30))
    return Image.fromarray(desk)


def save_pages(path, *texts, **options):
    first, *rest = (paint(coverage(text, margin=60)) for text in texts)
    first.save(path, save_all=True, append_images=rest, resolution=150, **options)
    return path


def screenshot(cells, size, fills=None, rules=(212, 212, 212), font=None):
    """A tight spreadsheet. `fills` gives a row's number its color, on which the text is white."""
    font, fills = font or ImageFont.load_default(size), fills or {}
    width = int(max(font.getlength(text) for row in cells for text in row)) + size
    height, margin = int(1.45 * size), 12
    picture = Image.new(
        "RGB", (width * len(cells[0]) + 2 * margin, height * len(cells) + 2 * margin), "white"
    )
    draw = ImageDraw.Draw(picture)
    for row, texts in enumerate(cells):
        for column, text in enumerate(texts):
            left, top = margin + width * column, margin + height * row
            draw.rectangle([left, top, left + width, top + height], fills.get(row), rules)
            color = "white" if row in fills else "black"
            draw.text((left + width - 4, top + height // 2 + 1), text, color, font, "rm")
    return picture


def form(numbers, style):
    """A field for each number, with joined boxes, with boxes apart, or with a comb."""
    pitch = 76 if style == "apart" else 62
    ink = np.zeros((160 * len(numbers) + 100, 800), np.float32)
    for row, number in enumerate(numbers):
        for place, symbol in enumerate(number):
            left, bottom = 100 + pitch * place, 170 + 160 * row
            own = coverage(symbol, 46, 7 if symbol == "." else 4, page=(62, 76), at=(17, 15))
            ink[bottom - 76 : bottom, left : left + 62] = own
            if symbol != ".":
                top = bottom - (26 if style == "comb" else 76)
                corners = [(left, top), (left, bottom), (left + 62, bottom), (left + 62, top)]
                cv2.polylines(ink, [np.array(corners)], style != "comb", 0.8, 2)
    return paint(ink, noise=2)
