"""What people write: numbers, dates, times, sums, and words among them."""

import numpy as np

_WORDS = """
Total total Name Date Time No kg cm mm ml m V A mA Hz Sum sum Mass Temp Value Trial Run Page Marks
Score Result Table mean max min and of to the is Reading Length Weight Average Test Roll Q R T M K
E h k n W Price Item Amount Sl Class Observation error Step Note volt time sec Day Year
""".split()
_UNITS = "kg cm mm m V A mA Hz K W h M k N".split()
_LABELS = "Oil Soap Bolts Eggs Salt Sol Gold Loss ID IOU Box Lot Size Zoo Dose Log So Is".split()
POWERS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
CROSSED_OUT = "✗"


def digits(rng: np.random.Generator, most: int) -> str:
    return "".join(map(str, rng.integers(10, size=rng.integers(1, most + 1))))


def number(rng: np.random.Generator, decimals: float = 0.3) -> str:
    kind = rng.random()
    if kind < 0.85 - decimals:
        return digits(rng, 5)
    if kind < 0.95 - decimals:
        return digits(rng, 2) + "0" * int(rng.integers(1, 4))
    if kind < 0.95:
        return digits(rng, 3) + str(rng.choice([".", ","])) + digits(rng, 3)
    return f"{digits(rng, 2)},{rng.integers(1000):03}" + str(
        rng.choice(["", f".{rng.integers(100):02}"])
    )


def measure(rng: np.random.Generator) -> str:
    return number(rng) + str(rng.choice(_UNITS))


def item(rng: np.random.Generator) -> str:
    kind = rng.random()
    if kind < 0.04:
        return measure(rng)
    if kind < 0.06:
        return str(rng.choice(list("ARQTMKdkh"))) + str(rng.integers(20))
    if kind < 0.5:
        return ("-" if rng.random() < 0.15 else "") + number(rng)
    if kind < 0.62:
        day, month = (str(rng.integers(1, n)).zfill(rng.integers(1, 3)) for n in (32, 13))
        year = str(rng.integers(1950, 2040))[rng.choice([0, 2]) :]
        return str(rng.choice(["/", "/", "/", ".", "-"])).join([day, month, year])
    if kind < 0.72:
        parts = [
            str(rng.integers(24)),
            *(f"{rng.integers(60):02}" for _ in range(rng.integers(1, 3))),
        ]
        return ":".join(parts)
    if kind < 0.78:
        return f"{rng.integers(1, 30)}/{rng.integers(1, 101)}"
    text = number(rng)
    for _ in range(rng.integers(1, 3)):
        text += str(rng.choice(list("++--××÷/"))) + number(rng)
        if rng.random() < 0.15:
            text = f"({text})"
    return text + str(rng.choice(["", "=", "=" + number(rng)]))


def fraction_of_one(rng: np.random.Generator) -> str:
    """Without its 0."""
    before = rng.choice(["", "", "-", f"{digits(rng, 2)}{rng.choice(list('+-×= '))}"])
    return f"{before}.{digits(rng, 3)}"


def raised(rng: np.random.Generator) -> str:
    """With a power or a degree sign."""
    mark = rng.choice(["°", "°", "²", "³", "".join(rng.choice(list(POWERS), rng.integers(1, 3)))])
    after = rng.choice(["", "", f"{rng.choice(list('+-×='))}{digits(rng, 2)}"])
    return f"{digits(rng, 3)}{mark}{after}"


def price(rng: np.random.Generator) -> str:
    """With raised cents, or with apostrophes between the thousands."""
    cents, apostrophe = "".join(rng.choice(list(POWERS), 2)), rng.choice(list("'`"))
    thousands = f"{apostrophe}{rng.integers(1000):03}"
    return digits(rng, 3) + str(rng.choice([cents, thousands]))


def corrected(rng: np.random.Generator) -> str:
    before, space = rng.choice(["", digits(rng, 2)]), rng.choice(["", " "])
    return f"{before}{CROSSED_OUT}{space}{digits(rng, 3)}"


def cell(rng: np.random.Generator) -> str:
    """What a spreadsheet shows."""
    amount = f"{10 ** rng.uniform(0, 5):{rng.choice(['', ','])}.{rng.choice([0, 1, 2, 2])}f}"
    date = f"{rng.integers(1950, 2040)}-{rng.integers(1, 13):02}-{rng.integers(1, 32):02}"
    kinds = [
        *[item(rng), amount, "-" + amount] * 3,
        *(
            date,
            fraction_of_one(rng),
            raised(rng),
            raised(rng),
            digits(rng, 2),
            "-" + digits(rng, 1),
        ),
        number(rng, decimals=0.5)[:4].rstrip(".,") + "%",
        rng.choice(list("$$€£<>~±#")) + amount,
        digits(rng, 3) + rng.choice(["", " "]) + rng.choice([*"gglsB*", *_UNITS[:5]]),
        digits(rng, 2) + rng.choice([*"ggls°", f"'{rng.integers(1000):03}"]),
        rng.choice([*_LABELS, *_WORDS, *"-" * 20]),
    ]
    return str(rng.choice(kinds))


def line(rng: np.random.Generator, words: float = 0.15) -> str:
    """`words` is the share of its items that are words."""
    count = rng.choice([1, 1, 1, 2, 2, 3, 4])
    make = item if count < 3 or rng.random() < 0.3 else number
    return " ".join(
        str(rng.choice(_WORDS)) if rng.random() < words else make(rng) for _ in range(count)
    )
