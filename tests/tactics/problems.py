"""Random problems of each kind. Python's own arithmetic says which are true.

A generator takes a `random.Random` and returns two problems that differ a little: a true one, and
a false one.
"""

import itertools
import math
import operator
from dataclasses import dataclass
from fractions import Fraction

VARIABLES = "ABC"


@dataclass(frozen=True)
class Problem:
    claim: str
    hypotheses: tuple[str, ...] = ()
    disjoint: str = ""


def numeral(number):
    number = Fraction(number)
    if number.denominator > 1:
        return f"( {numeral(number.numerator)} / {numeral(number.denominator)} )"
    digits = str(abs(number))
    return "-u " * (number < 0) + "; " * (len(digits) - 1) + " ".join(digits)


def under_ph(hypotheses, *claims):
    stated = tuple(f"( ph -> {hypothesis} )" for hypothesis in hypotheses)
    return [Problem(f"( ph -> {claim} )", stated) for claim in claims]


def members(name):
    return [f"{variable} e. {name}" for variable in VARIABLES]


def calculation(random, depth):
    """A term without variables, and its value."""
    if depth == 0:
        n, k = random.randint(1, 40), random.randint(1, 6)
        return random.choice(
            [
                (numeral(n - 20), n - 20),
                (numeral(Fraction(n, k)), Fraction(n, k)),
                (f"( sqrt ` {numeral(n * n)} )", n),
                (f"( ! ` {k} )", math.factorial(k)),
                (f"( {numeral(n)} _C {k} )", math.comb(n, k)),
                (f"( {numeral(n)} gcd {numeral(6 * k)} )", math.gcd(n, 6 * k)),
                (f"( {numeral(n)} lcm {numeral(-6 * k)} )", math.lcm(n, 6 * k)),
                (f"( ( {numeral(n)} ^ {numeral(10**k)} ) mod ; 1 7 )", pow(n, 10**k, 17)),
                (f"( {k} ^ -u 2 )", Fraction(1, k * k)),
            ]
        )
    (a, x), (b, y) = calculation(random, depth - 1), calculation(random, depth - 1)
    return random.choice(
        [
            (f"( {a} + {b} )", x + y),
            (f"( {a} - {b} )", x - y),
            (f"( {a} x. {b} )", x * y),
            (f"( {a} / {b} )", Fraction(x) / y) if y else (f"-u {a}", -x),
            (f"( abs ` {a} )", abs(x)),
            (f"( |_ ` {a} )", math.floor(x)),
        ]
    )


def numerals(random):
    term, value = calculation(random, 2)
    relation, right, wrong = random.choice([("=", 0, 1), ("<", 1, 0), ("<_", 0, -1), ("=/=", 1, 0)])
    return [Problem(f"{term} {relation} {numeral(value + shift)}") for shift in (right, wrong)]


def primes(random):
    number = random.randrange(2, 2000)
    while random.random() < 0.7 and not is_prime(number):
        number += 1
    claims = [f"{numeral(number)} e. Prime", f"-. {numeral(number)} e. Prime"]
    return [Problem(claim) for claim in claims[:: 1 if is_prime(number) else -1]]


def is_prime(number):
    return all(number % factor for factor in range(2, number))


def ranges(random):
    last, step = random.randint(2, 12), random.randint(2, 5)
    numbers, domain = range(1, last + 1), f"( 1 ... {numeral(last)} )"
    claim, right, wrong = random.choice(
        [
            (f"sum_ k e. {domain} ( k ^ {step} ) = @", sum(k**step for k in numbers), 0),
            (f"prod_ k e. {domain} ( k + 1 ) = @", math.factorial(last + 1), last),
            (f"A. k e. {domain} ( k x. k ) <_ @", last * last, last * last - 1),
            (f"E. k e. {domain} ( k x. {step} ) = @", last * step, last * step + 1),
        ]
    )
    return [Problem(claim.replace("@", numeral(number))) for number in (right, wrong)]


def finite_sets(random):
    number = random.randint(2, 30)
    divisors = [n for n in range(1, number + 1) if number % n == 0]
    listed = f"{{ n e. NN | n || {numeral(number)} }}"
    term, value = random.choice(
        [(f"sum_ k e. {listed} k", sum(divisors)), (f"( # ` {listed} )", len(divisors))]
    )
    return [Problem(f"{term} = {numeral(value + shift)}", (), "k n") for shift in (0, 1)]


def positive(random, depth):
    if depth == 0:
        return random.choice([*VARIABLES, "2", "( 1 / 3 )"])
    a, b = positive(random, depth - 1), positive(random, depth - 1)
    return random.choice([f"( {a} + {b} )", f"( {a} x. {b} )", f"( {a} / {b} )", f"( {a} ^ 3 )"])


def closure(random):
    term = positive(random, 3)
    true = random.choice(["@ e. RR+", "@ e. CC", "0 < @", "@ =/= 0", "( sqrt ` @ ) e. RR"])
    return under_ph(members("RR+"), true.replace("@", term), f"-u {term} e. RR+")


def linear_form(coefficients):
    terms = [f"( {numeral(c)} x. {v} )" for c, v in zip(coefficients, VARIABLES, strict=True)]
    return f"( ( {terms[0]} + {terms[1]} ) + {terms[2]} )"


def draw(random, low, high):
    return [random.randint(low, high) for _ in VARIABLES]


def ring(random):
    p, q, c = (
        linear_form(draw(random, -5, 5)),
        linear_form(draw(random, 1, 5)),
        random.randint(1, 9),
    )
    left = f"( ( {p} + {q} ) x. ( {p} - ( {c} x. {q} ) ) )"
    squares = f"( ( {p} ^ 2 ) - ( ( {q} ^ 2 ) x. {c} ) )"
    right = f"( {squares} + ( {numeral(1 - c)} x. ( {q} x. {p} ) ) )"
    return under_ph(members("CC"), f"{left} = {right}", f"{left} = ( {right} + ( {q} ^ 2 ) )")


def field(random):
    m, n = draw(random, 1, 9)[:2]
    left, below = f"( ( A / ( B + {m} ) ) + ( {n} / C ) )", f"( C x. ( {m} + B ) )"
    aboves = [f"( ( C x. A ) + ( ( {n} x. B ) + {numeral(m * n + k)} ) )" for k in (0, 1)]
    hypotheses = [*members("CC"), f"( B + {m} ) =/= 0", "C =/= 0"]
    return under_ph(hypotheses, *(f"{left} = ( {above} / {below} )" for above in aboves))


def linear(random):
    """A sum of multiples of the hypotheses, all of which are tight at one whole point."""
    point, rows = draw(random, 0, 2), [draw(random, -6, 6) for _ in range(4)]
    weights = [random.randint(1, 4) for _ in rows]
    total = [sum(map(operator.mul, weights, column)) for column in zip(*rows, strict=True)]

    def at_most(row, relation="<_"):
        return f"{linear_form(row)} {relation} {numeral(sum(map(operator.mul, row, point)))}"

    return under_ph([*members("RR"), *map(at_most, rows)], at_most(total), at_most(total, "<"))


def integers(random):
    modulus, factor, rest = random.randint(3, 12), random.randint(2, 9), random.randint(0, 2)
    hypotheses = ["A e. ZZ", f"( A mod {numeral(modulus)} ) = {rest}"]
    term = f"( ( ( {factor} x. A ) + 1 ) mod {numeral(modulus)} )"
    claims = [f"{term} = {numeral((factor * rest + k) % modulus)}" for k in (1, 2)]
    if random.random() < 0.5:
        bound = random.randint(0, 20)
        hypotheses = ["A e. ZZ", f"( {factor} x. A ) <_ {numeral(bound)}"]
        claims = [f"A {relation} {numeral(bound // factor)}" for relation in ("<_", "<")]
    return under_ph(hypotheses, *claims)


def squares(random):
    m, n, _ = draw(random, 1, 6)
    left = f"( {numeral(2 * m * n)} x. ( A x. B ) )"
    right = f"( ( {numeral(m * m)} x. ( A ^ 2 ) ) + ( {numeral(n * n)} x. ( B ^ 2 ) ) )"
    return under_ph(members("RR"), f"{left} <_ {right}", f"{left} < {right}")


def formula(random, depth, atoms, connectives):
    """A formula or a class, and its truth value as a function of the atoms' values."""
    if depth == 0:
        atom = random.choice(atoms)
        return atom, operator.itemgetter(atoms.index(atom))
    (a, f), (b, g) = (formula(random, depth - 1, atoms, connectives) for _ in "ab")
    name, combine = random.choice(list(connectives.items()))
    return f"( {a} {name} {b} )", lambda row: combine(f(row), g(row))


def implications(random, atoms, connectives, template):
    found, rows = {}, list(itertools.product([False, True], repeat=len(atoms)))
    while len(found) < 2:
        (a, f), (b, g) = (formula(random, 3, atoms, connectives) for _ in "ab")
        found[all(f(row) <= g(row) for row in rows)] = Problem(template.format(a, b))
    return found[True], found[False]


def tautologies(random):
    connectives = {"/\\": operator.and_, "\\/": operator.or_, "->": operator.le, "<->": operator.eq}
    return implications(random, ["ph", "ps", "ch", "th"], connectives, "( {} -> {} )")


def classes(random):
    connectives = {"i^i": operator.and_, "u.": operator.or_, "\\": operator.gt}
    return implications(random, ["A", "B", "C"], connectives, "{} C_ {}")


def about_x(random, depth):
    if depth == 0:
        return random.choice(["x", "( F ` x )", "B", "( x + 1 )"])
    a, b = about_x(random, depth - 1), about_x(random, depth - 1)
    return random.choice([f"( {a} u. {b} )", f"<. {a} , {b} >.", f"U_ y e. {a} {b}", f"~P {a}"])


def substitution(random):
    body = f"A. z e. x {about_x(random, 3)} C_ {about_x(random, 2)}"
    instance = " ".join("A" if word == "x" else word for word in body.split())
    claims = [f"( x = A -> ( {body} <-> {sign}{instance} ) )" for sign in ("", "-. ")]
    return [Problem(claim, (), "x y z A B F") for claim in claims]


def not_free(random):
    inner = about_x(random, 3)
    claims = [f"F/ x E. x e. B {inner} = B", f"F/ x ( x = B /\\ {inner} = {inner} )"]
    return [Problem(claim, (), "x y B F") for claim in claims]


def cases(random):
    last, modulus = random.randint(3, 9), random.randint(5, 9)
    most = max(pow(2, a, modulus) for a in range(1, last + 1))
    claims = [f"( ( 2 ^ A ) mod {modulus} ) {relation} {most}" for relation in ("<_", "<")]
    return under_ph([f"A e. ( 1 ... {last} )"], *claims)


def induction(random):
    a, b, _ = draw(random, 1, 4)
    left = f"sum_ k e. ( 1 ... N ) ( ( {2 * a} x. k ) + {b} )"
    rights = [f"( N x. ( ( {a} x. N ) + {a + b + k} ) )" for k in (0, 1)]
    return [Problem(f"( N e. NN -> {left} = {right} )", (), "k N") for right in rights]


# Evaluating refutes the false problems of these kinds.
REFUTED = [numerals, primes, ranges, closure, ring, field, integers, squares, tautologies, cases]
REFUTED += [induction]

# The most bytes that the proof of a true problem may take.
MOST_BYTES = {
    numerals: 5000,
    primes: 7000,
    ranges: 11_000,
    closure: 800,
    ring: 1500,
    field: 800,
    integers: 800,
    squares: 1500,
    tautologies: 900,
    cases: 4000,
    induction: 3000,
    linear: 14_000,
    finite_sets: 20_000,
    classes: 900,
    substitution: 600,
    not_free: 150,
}
