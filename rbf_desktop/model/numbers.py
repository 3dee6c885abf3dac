"""Numbers as people write them: with a decimal point or comma, and with grouped thousands."""

import re

_SIMPLE = re.compile(r"-?[0-9]*[.,]?[0-9]+")
_GROUPED = re.compile(
    r"-?[1-9][0-9]{0,2}(?P<group>[.,])[0-9]{3}((?P=group)[0-9]{3})*((?!(?P=group))[.,][0-9]+)?"
)


def plain_number(text: str) -> str | None:
    """With a decimal point and no grouping, or None if it is no number. A lone mark is decimal."""
    if _SIMPLE.fullmatch(text):
        return text.replace(",", ".")
    grouped = _GROUPED.fullmatch(text)
    return text.replace(grouped["group"], "").replace(",", ".") if grouped else None


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
