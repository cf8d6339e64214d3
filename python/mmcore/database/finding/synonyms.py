"""Where set.mm's descriptions use another word than most textbooks do."""

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")

SYNONYMS: dict[str, tuple[str, ...]] = {
    **{name: (str(digit),) for digit, name in enumerate(_DIGITS)},
    **{str(digit): (name,) for digit, name in enumerate(_DIGITS)},
    "injective": ("one to one",),
    "injection": ("one to one",),
    "surjective": ("onto",),
    "surjection": ("onto",),
    "bijective": ("one to one onto",),
    "bijection": ("one to one onto",),
    "inverse": ("converse",),
    "cardinality": ("size",),
    "subset": ("subclass",),
    "element": ("member",),
    "natural": ("nonnegative integer", "positive integer"),
    "divisor": ("factor", "divides"),
    "divisible": ("divides",),
    "remainder": ("modulo",),
    "sum": ("addition",),
    "plus": ("addition", "sum"),
    "addition": ("sum",),
    "difference": ("subtraction",),
    "minus": ("subtraction", "negative"),
    "product": ("multiplication",),
    "time": ("multiplication", "product"),
    "multiplication": ("product",),
    "quotient": ("division", "ratio"),
    "power": ("exponentiation",),
    "exp": ("exponential",),
    "log": ("logarithm",),
    "gcd": ("greatest common divisor",),
    "lcm": ("least common multiple",),
}
"""By a word in the singular: what else a query with it looks for."""
