"""Why an answer is sure or not, in one sentence."""

from rbf_desktop.analysis.explanation import Explanation
from rbf_desktop.ink.symbols import UNKNOWN
from rbf_desktop.model.alphabet import Alphabet, spoken
from rbf_desktop.model.reading import SymbolReading

_CLEAR = 0.6  # an output
_CLEAR_LEAD = 0.4
_RIVAL = 0.2
_FEW_OTHERS = 0.15  # of the prototypes' shares


def called(name: str) -> str:
    return spoken(name) if name == UNKNOWN else f"“{name}”"


def reason(symbol: SymbolReading, explanation: Explanation, classes: Alphabet) -> str:
    answer, rival = called(symbol.symbol), called(classes[explanation.runner_up])
    output, next_output = explanation.outputs[[explanation.answer, explanation.runner_up]]
    if symbol.corrected:
        return f"You typed {answer} here, so the network was not asked."
    if symbol.taught:
        return f"You taught it that this very drawing is {answer}."
    if symbol.symbol == UNKNOWN:
        outputs = dict(zip(classes, symbol.outputs, strict=False))
        if outputs.get(symbol.alternative, 0) > _CLEAR:
            shape = called(symbol.alternative)
            return f"Not sure: the shape is {shape}, but a line or its place says otherwise."
        return "Not sure, because this looks like none of the symbols that it may read."
    is_clear = output > _CLEAR and output - next_output > _CLEAR_LEAD
    others = sum(
        p.share for p in explanation.prototypes if p.outputs.argmax() != explanation.answer
    )
    if symbol.sure and is_clear and others < _FEW_OTHERS:
        return f"Sure of {answer}, because it looks like known examples of it and of nothing else."
    if symbol.sure and next_output > output:
        return f"Sure of {answer}: its shape alone says {rival}, but its place rules that out."
    if symbol.sure:
        return (
            f"Sure of {answer}, because it looks more like that than {rival}, and fits its place."
        )
    if is_clear:
        return (
            f"Not sure: the shape is a clear {answer}, but its size, its place or the gaps around "
            "it allow another reading."
        )
    if next_output > max(output, _RIVAL):
        return f"Not sure: its shape alone says {rival}, but the writing around it says {answer}."
    if next_output > _RIVAL:
        return f"Not sure, because it looks both like {answer} and like {rival}."
    return f"Not sure: {answer} comes closest, but it is unlike any example that the network knows."
