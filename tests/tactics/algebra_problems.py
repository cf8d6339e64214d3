"""Random problems about fields, structures and functions, each as a true one and a false one.

A structure's terms are nested tuples such as `("+", "X", "Y")`. A true equation comes from laws
that are applied at random, and a false one has one more summand that cannot vanish.
"""

import math
from fractions import Fraction

from tactics.problems import Problem, members, numeral, under_ph

SLOTS = {"+": "+g", "-": "-g", "*": ".r", "n": "invg", "0": "0g", "1": "1r", "B": "Base"}
SLOTS |= {"j": "join", "m": "meet", "<": "le"}
NAMES = {"+": ".+", "-": ".-", "*": ".x.", "n": "N", "0": ".0.", "1": ".1.", "B": "B"}
NAMES |= {"j": ".\\/", "m": "./\\", "<": ".<_"}


def in_some_form(random, definitions, hypotheses, claims):
    """The claims with their hypotheses under `ph`, closed, or in the antecedent."""
    form = random.choice(["deduction", "closed", "antecedent"])
    if form == "closed":
        return [Problem(claim, (*definitions, *hypotheses)) for claim in claims]
    if form == "deduction":
        stated = (*definitions, *(f"( ph -> {hypothesis} )" for hypothesis in hypotheses))
        return [Problem(f"( ph -> {claim} )", stated) for claim in claims]
    antecedent = hypotheses[0]
    for hypothesis in hypotheses[1:]:
        antecedent = f"( {antecedent} /\\ {hypothesis} )"
    return [Problem(f"( {antecedent} -> {claim} )", tuple(definitions)) for claim in claims]


def either_way(random, left, *rights):
    is_turned = random.random() < 0.5
    return [f"{right} = {left}" if is_turned else f"{left} = {right}" for right in rights]


def in_structure(random, kind, given, left, right, wrong, relation="="):
    """The problems `left = right` and `left = wrong` in a structure `G`, from `given` formulas."""
    is_abbreviated = random.random() < 0.7
    definitions = {}

    def part(key):
        spelt = f"( {SLOTS[key]} ` G )"
        if is_abbreviated:
            definitions[key] = f"{NAMES[key]} = {spelt}"
        return NAMES[key] if is_abbreviated else spelt

    def spell(term):
        if isinstance(term, str):
            return part(term) if term in SLOTS else term
        if len(term) == 2:
            return f"( {part(term[0])} ` {spell(term[1])} )"
        return f"( {spell(term[1])} {part(term[0])} {spell(term[2])} )"

    def formula(sign, a, b):
        if sign == "=":
            return either_way(random, spell(a), spell(b))[0]
        return f"{spell(a)} {part(sign)} {spell(b)}"

    hypotheses = [f"G e. {kind}", *(f"{name} e. {part('B')}" for name in "XYZW")]
    hypotheses += [formula(*fact) for fact in given]
    claims = [formula(relation, left, side) for side in (right, wrong)]
    return in_some_form(random, list(definitions.values()), hypotheses, claims)


def bracketed(random, operation, terms):
    if len(terms) == 1:
        return terms[0]
    cut = random.randrange(1, len(terms))
    halves = [bracketed(random, operation, half) for half in (terms[:cut], terms[cut:])]
    return (operation, *halves)


def shuffled(random, items):
    return random.sample(items, len(items))


def monoids(random):
    kind = random.choice(["Mnd", "CMnd"])
    word = random.choices("XYZ", k=4)
    other = shuffled(random, word) if kind == "CMnd" else list(word)
    other.insert(random.randrange(5), "0")
    given = []
    if random.random() < 0.5:
        given = [("=", ("+", "X", "Y"), "Z")]
        word, other = [*word, "X", "Y"], [*other, "Z"]
    left, right = (bracketed(random, "+", terms) for terms in (word, other))
    return in_structure(random, kind, given, left, right, ("+", right, "W"))


def groups(random):
    word = random.choices(["X", "Y", "Z", ("n", "X"), ("n", "Y")], k=3)
    a, b = random.sample("XYZ", 2)
    given, unit = random.choice(
        [
            ([], [("n", ("+", a, b)), a, b]),
            ([], [("-", a, b), b, ("n", a)]),
            ([("=", ("+", a, b), ("+", b, a))], [("n", a), b, a, ("n", b)]),
            ([("=", ("+", a, ("+", a, b)), "0")], [a, b, a]),
        ]
    )
    cut = random.randrange(4)
    left, right = (bracketed(random, "+", it) for it in (word[:cut] + unit + word[cut:], word))
    return in_structure(random, "Grp", given, left, right, ("+", right, "W"))


def abelian_groups(random):
    a, b, c, d = random.choices("XYZ", k=4)
    left = ("-", bracketed(random, "+", [a, b, c]), ("-", d, a))
    terms, given = [a, a, b, c, ("n", d)], []
    if random.random() < 0.5:
        given = [("=", ("+", "X", "Y"), ("+", "Z", "Z"))]
        terms += [("-", "X", "Z"), ("-", "Y", "Z")]
    right = bracketed(random, "+", shuffled(random, terms))
    return in_structure(random, "Abel", given, left, right, ("+", right, "W"))


def rings(random):
    kind = random.choice(["Ring", "CRing"])
    a, b, c, d = random.choices(["X", "Y", "Z", "1"], k=4)
    products = [[a, c], [b, c], [a, d], [b, d]]
    if kind == "CRing":
        products = [shuffled(random, factors) for factors in products]
    terms = [("*", *factors) for factors in products]
    terms[2:] = [("n", term) for term in terms[2:]]
    given = []
    if random.random() < 0.5:
        given = [("=", ("*", "X", "Y"), "1")]
        terms.append(("-", ("*", ("*", "Z", "X"), "Y"), "Z"))
    right = bracketed(random, "+", shuffled(random, terms))
    left = ("*", ("+", a, b), ("-", c, d))
    return in_structure(random, kind, given, left, right, ("+", right, "W"))


def lattices(random):
    a, b, c = shuffled(random, "XYZ")
    join, meet = shuffled(random, "jm")
    given, left, right, relation = random.choice(
        [
            ([], (join, a, (meet, b, (meet, a, c))), a, "="),
            ([], (join, (join, a, b), (join, c, a)), bracketed(random, join, [c, b, a]), "="),
            ([], ("j", a, ("m", b, c)), ("m", ("j", a, b), ("j", c, a)), "<"),
            ([("<", a, c)], ("j", a, ("m", b, c)), ("m", ("j", b, a), c), "<"),
            ([("=", (join, a, b), b)], (meet, b, a), a, "="),
        ]
    )
    return in_structure(random, "Lat", given, left, right, ("m", right, "W"), relation)


def modules(random):
    definitions = ["V = ( Base ` W )", ".+ = ( +g ` W )", ".- = ( -g ` W )", ".x. = ( .s ` W )"]
    definitions += ["F = ( Scalar ` W )", "K = ( Base ` F )"]
    hypotheses = ["W e. LMod", "A e. K", "B e. K", "X e. V", "Y e. V", "Z e. V"]
    a, b = random.choices("AB", k=2)
    x, y = random.choices("XY", k=2)
    left = f"( ( {a} ( +g ` F ) {b} ) .x. ( {x} .- ( {b} .x. {y} ) ) )"
    scalar = f"( ( {b} ( +g ` F ) {a} ) ( .r ` F ) {b} )"
    right = f"( ( ( {b} .x. {x} ) .- ( {scalar} .x. {y} ) ) .+ ( {a} .x. {x} ) )"
    if random.random() < 0.5:
        hypotheses += ["( A ( .r ` F ) B ) = ( 1r ` F )", f"( B .x. {x} ) = {y}"]
        left, right = f"( {x} .+ {y} )", f"( {y} .+ ( A .x. {y} ) )"
    claims = either_way(random, left, right, f"( {right} .+ Z )")
    return in_some_form(random, definitions, hypotheses, claims)


def homomorphisms(random):
    definitions = ["B = ( Base ` G )", ".+ = ( +g ` G )", ".- = ( -g ` G )", ".+^ = ( +g ` H )"]
    hypotheses = ["F e. ( G GrpHom H )", "X e. B", "Y e. B", "Z e. B"]
    a, b, c = random.choices("XY", k=3)
    left = f"( F ` ( ( {a} .+ {b} ) .- {c} ) )"
    right = f"( ( F ` {a} ) .+^ ( ( F ` {b} ) ( -g ` H ) ( F ` {c} ) ) )"
    claims = either_way(random, left, right, f"( {right} .+^ ( F ` Z ) )")
    return in_some_form(random, definitions, hypotheses, claims)


def of_numbers(random, hypotheses, left, right):
    claims = either_way(random, left, right, f"( {right} + 1 )")
    return in_some_form(random, [], hypotheses, claims) if hypotheses else under_ph([], *claims)


def expression(random, depth):
    """A polynomial in `A` and `B`, as a term and as coefficients by exponents."""
    if depth == 0:
        number = random.randint(0, 5)
        return random.choice(
            [("A", {(1, 0): 1}), ("B", {(0, 1): 1}), (str(number), {(0, 0): number})]
        )
    (a, p), (b, q) = expression(random, depth - 1), expression(random, random.randrange(depth))
    operation = random.choice(["+", "-", "x.", "^", "-u", "/"])
    if operation == "-u":
        return f"-u {a}", {key: -value for key, value in p.items()}
    if operation == "/":
        return f"( {a} / 2 )", {key: Fraction(value, 2) for key, value in p.items()}
    if operation in "+-":
        sign = 1 if operation == "+" else -1
        return f"( {a} {operation} {b} )", {k: p.get(k, 0) + sign * q.get(k, 0) for k in p | q}
    if operation == "^":
        b, q = "2", p
    product = {}
    for (i, j), x in p.items():
        for (k, m), y in q.items():
            product[i + k, j + m] = product.get((i + k, j + m), 0) + x * y
    return f"( {a} {operation} {b} )", product


def polynomials(random):
    left, coefficients = expression(random, 3)
    right = "0"
    for (i, j), value in shuffled(random, sorted(coefficients.items())):
        if value:
            factors = shuffled(random, [numeral(value), f"( A ^ {i} )", f"( B ^ {j} )"])
            right = f"( {right} + ( ( {factors[0]} x. {factors[1]} ) x. {factors[2]} ) )"
    return of_numbers(random, members("CC")[:2], left, right)


def shared_terms(random):
    """Short identities between large terms. Their proofs must not look into those."""
    a, b, c = (f"( ( {expression(random, 2)[0]} + C ) ^ 3 )" for _ in range(3))
    left, right = random.choice(
        [
            (f"( ( {a} + {b} ) - {a} )", b),
            (f"( {a} - ( {b} + {c} ) )", f"( ( {a} - {c} ) - {b} )"),
            (f"( ( {a} + {b} ) x. ( {a} - {b} ) )", f"( ( {a} ^ 2 ) - ( {b} x. {b} ) )"),
            (f"( {c} x. ( {a} + {b} ) )", f"( ( {b} x. {c} ) + ( {a} x. {c} ) )"),
        ]
    )
    return of_numbers(random, members("CC"), left, right)


def quotients(random):
    m, n = random.randint(2, 6), random.randint(2, 6)
    p = f"( A + {m} )"
    left, right = random.choice(
        [
            (f"( ( 1 / A ) - ( 1 / {p} ) )", f"( {m} / ( {p} x. A ) )"),
            (
                f"( ( B / ( {n} x. A ) ) + ( C / ( A ^ 2 ) ) )",
                f"( ( ( A x. B ) + ( C x. {n} ) ) / ( {n} x. ( A x. A ) ) )",
            ),
            (f"( B / ( 1 + ( {m} / A ) ) )", f"( ( A x. B ) / {p} )"),
            (f"( ( ( A ^ 2 ) - {numeral(m * m)} ) / {p} )", f"( A - {m} )"),
            (f"( ( ( B / A ) ^ 2 ) x. ( A / {n} ) )", f"( ( B x. B ) x. ( ( {n} x. A ) ^ -u 1 ) )"),
        ]
    )
    nonzero = ["A =/= 0", f"{p} =/= 0", f"( 1 + ( {m} / A ) ) =/= 0"]
    return of_numbers(random, [*members("CC"), *nonzero], left, right)


def consequences(random):
    m, n = random.randint(2, 9), random.randint(2, 9)
    given, left, right = random.choice(
        [
            ([("( A + B )", m), ("( A x. B )", n)], "( ( A ^ 2 ) + ( B ^ 2 ) )", m * m - 2 * n),
            ([("( A + B )", m), ("( A - B )", n)], "A", Fraction(m + n, 2)),
            ([("( A + ( 1 / A ) )", m)], "( ( A ^ 2 ) + ( 1 / ( A ^ 2 ) ) )", m * m - 2),
            ([("( B / A )", m)], "( ( B + A ) / A )", m + 1),
            ([(f"( ( {m} x. B ) + C )", n)], f"( ( C + ( {m} x. B ) ) ^ 2 )", n * n),
        ]
    )
    equations = [either_way(random, term, numeral(value))[0] for term, value in given]
    return of_numbers(random, [*members("CC"), "A =/= 0", *equations], left, numeral(right))


def root(number):
    return f"( sqrt ` {numeral(number)} )"


def roots(random):
    m, n = random.sample([2, 3, 5, 6, 7], 2)
    k = random.randint(2, 4)
    left, right = random.choice(
        [
            (f"( {root(k * k * m)} + {root(m)} )", f"( {k + 1} x. {root(m)} )"),
            (f"( ( {root(m)} + {root(n)} ) ^ 2 )", f"( {numeral(m + n)} + {root(4 * m * n)} )"),
            (f"( {numeral(m - n)} / ( {root(m)} - {root(n)} ) )", f"( {root(n)} + {root(m)} )"),
            (f"( {numeral(m - k * k)} / ( {root(m)} + {k} ) )", f"( {root(m)} - {k} )"),
            (root(Fraction(k * k, m)), f"( ( {k} x. {root(m)} ) / {m} )"),
            (
                f"( sqrt ` ( {numeral(m + k * k)} + ( {2 * k} x. {root(m)} ) ) )",
                f"( {k} + {root(m)} )",
            ),
        ]
    )
    return of_numbers(random, [], left, right)


def powers(random):
    m, n = random.sample([2, 3, 4, 5], 2)
    k = random.randint(1, 3)
    left, right = random.choice(
        [
            (
                f"( {numeral(m * n)} ^ ( N + {k} ) )",
                f"( ( {numeral((m * n) ** k)} x. ( {m} ^ N ) ) x. ( {n} ^ N ) )",
            ),
            (f"( ( A ^ {m} ) ^ ( N + M ) )", f"( ( A ^ ( {m} x. N ) ) x. ( ( A ^ M ) ^ {m} ) )"),
            (f"( A ^ ( N + {k} ) )", f"( ( A ^ ( N - 1 ) ) x. ( A ^ {k + 1} ) )"),
            (
                f"( ( ! ` ( N + {k + 1} ) ) / ( ! ` ( {k - 1} + N ) ) )",
                f"( ( N + {k} ) x. ( N + {k + 1} ) )",
            ),
            ("( ( N + 1 ) _C 2 )", "( ( N _C 2 ) + N )"),
            (f"( ( {m} x. ( ! ` N ) ) / N )", f"( ( ! ` ( N - 1 ) ) x. {m} )"),
        ]
    )
    return of_numbers(random, ["A e. CC", "N e. NN", "M e. NN0"], left, right)


def logarithms(random):
    m, n = random.randint(2, 6), random.randint(2, 4)
    left, right = random.choice(
        [
            (f"( exp ` ( ( {m} x. A ) - B ) )", f"( ( ( exp ` A ) ^ {m} ) x. ( exp ` -u B ) )"),
            (f"( exp ` ( ( {n} x. ( log ` A ) ) + 1 ) )", f"( _e x. ( A ^ {n} ) )"),
            (
                f"( log ` ( {numeral(m**n)} x. ( sqrt ` A ) ) )",
                f"( ( {n} x. ( log ` {m} ) ) + ( ( log ` A ) / 2 ) )",
            ),
            (f"( {m} logb ( A x. {numeral(m**n)} ) )", f"( {n} + ( {m} logb A ) )"),
            (f"( A ^c ( B + {n} ) )", f"( ( A ^ {n} ) x. ( A ^c B ) )"),
            ("( ( A x. B ) ^c C )", "( ( B ^c C ) / ( A ^c -u C ) )"),
        ]
    )
    return of_numbers(random, members("RR+"), left, right)


def angles(random):
    m = random.randint(1, 3)
    x = random.choice(["A", f"( {m} x. A )", "( A / 2 )"])
    sixths = random.choice([n for n in range(-12, 30) if n % 6 not in (2, 4)])
    sine = Fraction(round(2 * math.sin(sixths * math.pi / 6)), 2)
    left, right = random.choice(
        [
            (f"( sin ` ( ( {numeral(sixths)} x. _pi ) / 6 ) )", numeral(sine)),
            (
                f"( ( sin ` ( {x} + B ) ) + ( sin ` ( {x} - B ) ) )",
                f"( ( 2 x. ( sin ` {x} ) ) x. ( cos ` B ) )",
            ),
            (f"( cos ` ( {x} + {x} ) )", f"( 1 - ( 2 x. ( ( sin ` {x} ) ^ 2 ) ) )"),
            (f"( cos ` ( ( _pi / 2 ) - {x} ) )", f"( sin ` {x} )"),
            ("( ( ( tan ` C ) ^ 2 ) + 1 )", "( 1 / ( ( cos ` C ) ^ 2 ) )"),
        ]
    )
    return of_numbers(random, [*members("CC"), "( cos ` C ) =/= 0"], left, right)


def complex_parts(random):
    m, n = random.randint(1, 5), random.randint(2, 5)
    mixed = f"( {numeral(2 * m)} x. ( Re ` A ) )"
    left, right = random.choice(
        [
            (
                f"( ( abs ` ( A + {m} ) ) ^ 2 )",
                f"( ( ( ( abs ` A ) ^ 2 ) + {mixed} ) + {numeral(m * m)} )",
            ),
            (f"( Im ` ( ( {n} x. A ) - ( * ` B ) ) )", f"( ( Im ` B ) + ( {n} x. ( Im ` A ) ) )"),
            (f"( Re ` ( ( {m} + ( _i x. {n} ) ) ^ 2 ) )", numeral(m * m - n * n)),
            ("( Re ` ( _i x. A ) )", "-u ( Im ` A )"),
            (f"( abs ` ( {numeral(3 * m)} - ( {numeral(4 * m)} x. _i ) ) )", numeral(5 * m)),
            (f"( {numeral(m * m + 1)} / ( {m} + _i ) )", f"( {m} - _i )"),
        ]
    )
    return of_numbers(random, members("CC")[:2], left, right)


MOST_BYTES = {
    polynomials: 4500,
    shared_terms: 1000,
    quotients: 1600,
    consequences: 6500,
    monoids: 3200,
    groups: 3000,
    abelian_groups: 6500,
    rings: 6500,
    modules: 4500,
    homomorphisms: 1500,
    lattices: 2200,
    roots: 2500,
    powers: 3700,
    logarithms: 2500,
    angles: 3400,
    complex_parts: 4500,
}
