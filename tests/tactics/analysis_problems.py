"""Random problems about calculus, sums and sizes. The rules of calculus, in Python, give the truth.

A generator takes a `random.Random` and returns a true problem and a false one.
"""

from fractions import Fraction

from tactics.problems import Problem, numeral


def posed(random, hypotheses, claims, disjoint):
    """The claims with their hypotheses under `ph`, in the antecedent, or on their own."""
    form = random.choice(["deduction", "antecedent", "inference"])
    if not hypotheses or form == "inference":
        return [Problem(claim, tuple(hypotheses), disjoint) for claim in claims]
    if form == "deduction":
        stated = tuple(f"( ph -> {hypothesis} )" for hypothesis in hypotheses)
        return [Problem(f"( ph -> {claim} )", stated, f"{disjoint} ph") for claim in claims]
    antecedent = hypotheses[0]
    for hypothesis in hypotheses[1:]:
        antecedent = f"( {antecedent} /\\ {hypothesis} )"
    return [Problem(f"( {antecedent} -> {claim} )", (), disjoint) for claim in claims]


def equations(random, left, rights):
    is_turned = random.random() < 0.25
    return [f"{right} = {left}" if is_turned else f"{left} = {right}" for right in rights]


def polynomial(coefficients, variable):
    """The term for a polynomial whose coefficients are given from the lowest up."""
    term = numeral(coefficients[0])
    for degree, coefficient in enumerate(coefficients[1:], 1):
        power = variable if degree == 1 else f"( {variable} ^ {degree} )"
        term = f"( ( {numeral(coefficient)} x. {power} ) + {term} )"
    return term


def smooth(random, depth):
    """A term in `x` that is smooth on the real line, and its derivative."""
    n = random.randint(2, 4)
    if depth == 0:
        return random.choice(
            [("x", "1"), (f"( {n} x. x )", str(n)), ("( x ^ 2 )", "( 2 x. x )"), ("( x + A )", "1")]
        )
    (u, du), (v, dv) = smooth(random, depth - 1), smooth(random, 0)
    return random.choice(
        [
            (f"( {u} - {v} )", f"( {du} - {dv} )"),
            (f"( {u} x. {v} )", f"( ( {du} x. {v} ) + ( {u} x. {dv} ) )"),
            (f"( {u} / {n} )", f"( {du} / {n} )"),
            (f"( {u} ^ 2 )", f"( ( 2 x. {u} ) x. {du} )"),
            (f"( exp ` {u} )", f"( {du} x. ( exp ` {u} ) )"),
            (f"( sin ` {u} )", f"( {du} x. ( cos ` {u} ) )"),
            (f"( cos ` {u} )", f"-u ( {du} x. ( sin ` {u} ) )"),
        ]
    )


def derivatives(random):
    term, derivative = smooth(random, 2)
    field, domain = random.choice(
        [("RR", "RR"), ("CC", "CC"), ("RR", "RR+"), ("RR", "( 0 (,) 1 )")]
    )
    left = f"( {field} _D ( x e. {domain} |-> {term} ) )"
    rights = [f"( x e. {domain} |-> {body} )" for body in (derivative, f"( {derivative} + 1 )")]
    return posed(random, ["A e. RR"], equations(random, left, rights), "x A")


def quotient_rule(random):
    a, b = random.randint(1, 5), random.randint(1, 5)
    below = f"( x + {b} )"
    term, derivative = random.choice(
        [
            (f"( {a} / {below} )", f"( -u {a} / ( {below} ^ 2 ) )"),
            (f"( x / {below} )", f"( {b} / ( {below} ^ 2 ) )"),
            (f"( {a} x. ( log ` {below} ) )", f"( {a} / {below} )"),
            (f"( sqrt ` {below} )", f"( 1 / ( 2 x. ( sqrt ` {below} ) ) )"),
        ]
    )
    left = f"( RR _D ( x e. RR+ |-> {term} ) )"
    rights = [f"( x e. RR+ |-> {body} )" for body in (derivative, f"( 2 x. {derivative} )")]
    return [Problem(claim) for claim in equations(random, left, rights)]


def continuity(random):
    term, _ = smooth(random, 2)
    domain = random.choice(["RR", "( -u 1 [,] 1 )", "( -u 2 (,) 3 )"])
    # The second quotient has a pole at zero.
    bodies = [f"( {term} / ( ( x ^ 2 ) + 2 ) )", f"( {term} + ( 1 / x ) )"]
    claims = [f"( x e. {domain} |-> {body} ) e. ( {domain} -cn-> RR )" for body in bodies]
    return posed(random, ["A e. RR"], claims, "x A")


def limits(random):
    a, b, c, d = (random.randint(1, 5) for _ in range(4))
    term, limit = random.choice(
        [
            (f"( {polynomial([b, a], 'n')} / {polynomial([d, c], 'n')} )", Fraction(a, c)),
            (f"( {a} + ( {b} / ( n ^ 2 ) ) )", a),
            (f"( {a} - ( ( cos ` n ) / n ) )", a),
            (f"( ( {a} + ( {b} / n ) ) ^ 2 )", a * a),
            (f"( sqrt ` ( {numeral(a * a)} + ( {b} / n ) ) )", a),
        ]
    )
    domain, arrow = random.choice([("NN", "~~>"), ("NN", "~~>r"), ("RR+", "~~>r")])
    sequence = f"( n e. {domain} |-> {term} )"
    return [Problem(f"{sequence} {arrow} {numeral(limit + error)}") for error in (0, 1)]


def limits_at_points(random):
    point, other = random.randint(1, 4), random.randint(1, 4)
    above = polynomial([-point * other, other - point, 1], "x")
    function = f"( x e. ( {random.choice(['RR', 'CC'])} \\ {{ {point} }} ) |-> "
    function += f"( {above} / ( x - {point} ) ) )"
    return [Problem(f"{point + other + error} e. ( {function} limCC {point} )") for error in (0, 1)]


def integrals(random):
    coefficients = [random.randint(1, 4) for _ in range(random.randint(2, 3))]
    first = random.randint(0, 1)
    last = first + random.randint(1, 2)
    powers = enumerate(coefficients, 1)
    area = sum(Fraction(factor * (last**n - first**n), n) for n, factor in powers)
    integrand, value = random.choice(
        [
            (polynomial(coefficients, "x"), numeral(area)),
            ("( cos ` x )", f"( ( sin ` {last} ) - ( sin ` {first} ) )"),
            (
                "( ( 2 x. x ) x. ( exp ` ( x ^ 2 ) ) )",
                f"( ( exp ` {last**2} ) - ( exp ` {first**2} ) )",
            ),
        ]
    )
    integral = f"S. ( {first} {random.choice(['(,)', '[,]'])} {last} ) {integrand} _d x"
    return [Problem(claim) for claim in equations(random, integral, [value, f"( {value} + 1 )"])]


def linearity(random):
    a, b = random.randint(2, 5), random.randint(2, 5)
    f, g = "( F ` k )", "( G ` k )"
    body, value = random.choice(
        [
            (f"( ( {a} x. {f} ) - ( {g} x. C ) )", f"( ( {a} x. [F] ) - ( C x. [G] ) )"),
            (f"( ( {f} + {a} ) / {b} )", f"( ( [F] + ( {a} x. ( # ` A ) ) ) / {b} )"),
            (f"( {f} x. ( {g} + C ) )", f"( sum_ k e. A ( {g} x. {f} ) + ( C x. [F] ) )"),
        ]
    )
    value = value.replace("[F]", f"sum_ k e. A {f}").replace("[G]", "sum_ j e. A ( G ` j )")
    claims = equations(random, f"sum_ k e. A {body}", [value, f"( {value} + 1 )"])
    hypotheses = ["A e. Fin", "F : A --> CC", "G : A --> RR", "C e. CC"]
    return posed(random, hypotheses, claims, "j k A C F G")


def reindexing(random):
    n = random.randint(1, 3)

    def total(first, last, index="k"):
        return f"sum_ k e. ( {first} ... {last} ) ( F ` {index} )"

    left, right = random.choice(
        [
            (total(0, "N", f"( k + {n} )"), total(n, f"( N + {n} )")),
            (total(0, "N", "( N - k )"), total(0, "N")),
            (total(0, "N"), f"( ( F ` 0 ) + {total(1, 'N')} )"),
            (total(1, "N"), f"( {total(1, '( N - 1 )')} + ( F ` N ) )"),
            (
                f"sum_ k e. ( 1 ... N ) ( ( F ` ( k + {n} ) ) - ( F ` ( k + {n + 1} ) ) )",
                f"( ( F ` {n + 1} ) - ( F ` ( N + {n + 1} ) ) )",
            ),
        ]
    )
    claims = equations(random, left, [right, f"( {right} + ( F ` 1 ) )"])
    return posed(random, ["N e. NN", "F : ZZ --> CC"], claims, "k F N")


def termwise_bounds(random):
    a = random.randint(2, 5)
    total = "sum_ k e. ( 1 ... N )"
    smaller, larger = random.choice(
        [
            (f"{total} ( 1 / ( k + {a} ) )", f"{total} ( 1 / k )"),
            (f"{total} ( {a} + k )", f"( N x. ( N + {a + 1} ) )"),
            (f"{total} k", f"( {a} x. {total} k )"),
        ]
    )
    return posed(random, ["N e. NN"], [f"{smaller} <_ {larger}", f"{larger} <_ {smaller}"], "k N")


def sizes(random):
    first, second = (random.sample(range(1, 7), random.randint(1, 3)) for _ in "ab")
    operation, size = random.choice(
        [
            ("u.", len({*first, *second})),
            ("i^i", len({*first} & {*second})),
            ("\\", len({*first} - {*second})),
            ("X.", len(first) * len(second)),
        ]
    )
    a, b = ("{ " + " , ".join(map(str, members)) + " }" for members in (first, second))
    left = f"( # ` ( {a} {operation} {b} ) )"
    return [Problem(claim) for claim in equations(random, left, [size, numeral(size + 1)])]


MOST_BYTES = {
    derivatives: 10_000,
    quotient_rule: 10_000,
    continuity: 5_000,
    limits: 10_000,
    limits_at_points: 10_000,
    integrals: 10_000,
    linearity: 5_000,
    reindexing: 10_000,
    termwise_bounds: 10_000,
    sizes: 5_000,
}
