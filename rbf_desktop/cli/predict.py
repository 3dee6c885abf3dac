"""What `predict` does and prints."""

import json
import os
import sys
from argparse import Namespace
from typing import Any

from rbf_desktop.model.reading import Reading
from rbf_desktop.recognition.batch import read_leaves
from rbf_desktop.recognition.pictures.leaves import leaves_of
from rbf_desktop.recognition.recognizer import Recognizer
from rbf_desktop.storage.export import check_spreadsheet_name, export_pages
from rbf_desktop.storage.files import FileError, as_path, file_errors


def predict(options: Namespace) -> int:
    output = None if options.output is None else as_path(options.output)
    if output:
        with file_errors(output):
            check_spreadsheet_name(output)
    recognizer = Recognizer.load(options.model)
    leaves = list(leaves_of(options.files))
    alone = len(leaves) == 1 and not os.path.isdir(options.files[0])
    pages, failures = [], 0
    for leaf, result in zip(leaves, read_leaves(recognizer, leaves, options.only), strict=True):
        origin = {"file": leaf.name, "page": leaf.page + 1}
        if isinstance(result, str):
            failures += 1
            print(f"rbf-desktop: {FileError(leaf.title, result)}", file=sys.stderr)
            if options.json:
                print(
                    json.dumps({**({"file": leaf.name} if leaf.error else origin), "error": result})
                )
        elif options.json:
            print(json.dumps({**origin, **_as_json(result)}))
        elif not output:
            text = result.text if alone else f"{leaf.title}: " + result.text.replace("\n", " / ")
            print(text + ("" if result.sure else "  (not sure)" if result.rows else "(no digits)"))
        if output:
            pages.append((leaf.title, Reading() if isinstance(result, str) else result))
    if output:
        print(f"Saved {output}: {export_pages(output, pages)}", file=sys.stderr)
    return int(failures > 0)


def _as_json(result: Reading) -> dict[str, Any]:
    names: tuple[str, ...] = ("digit", "confidence", "sure", "runner_up", "outputs", "box")
    digits = [{name: getattr(digit, name) for name in names} for digit in result.digits]
    names = ("symbol", "confidence", "sure", "alternative", "box")
    symbols = [{name: getattr(symbol, name) for name in names} for symbol in result.symbols]
    return {
        "text": result.text,
        "sure": result.sure,
        "digits": digits,
        "symbols": symbols,
        "tables": [table.texts for table in result.tables],
    }
