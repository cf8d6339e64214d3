"""Random inequalities and divisibilities, each true by its construction, with a false twin."""

import math

from tactics.problems import Problem, linear_form, members, numeral, under_ph


def stated(random, hypotheses, *claims):
    """The claims, with the hypotheses either under `ph` or in the antecedent."""
    if random.random() < 0.5:
        return under_ph(hypotheses, *claims)
    antecedent = hypotheses[0]
    for hypothesis in hypotheses[1:]:
        antecedent = f"( {antecedent} /\\ {hypothesis} )"
    return [Problem(f"( {antecedent} -> {claim} )") for claim in claims]


def times(number, term):
    return term if number == 1 else f"( {numeral(number)} x. {term} )"


def chains(random):
    """A chain of comparisons in any order, with a constant step at its end."""
    terms = random.sample(["A", "( B x. C )", "( sin ` C )", "( B + 2 )", "( 3 x. C )"], 3)
    links = [
        f"{terms[0]} {random.choice(['<', '<_', '='])} {terms[1]}",
        f"{terms[1]} <_ {terms[2]}",
    ]
    random.shuffle(links)
    last = f"( {terms[2]} + {random.randint(1, 5)} )"
    return stated(random, [*members("RR"), *links], f"{terms[0]} < {last}", f"{last} <_ {terms[0]}")


def moved_terms(random):
    n = random.randint(1, 9)
    given, true, false = random.choice(
        [
            (f"( A + {n} ) < B", f"A < ( B - {n} )", f"B < ( A - {n} )"),
            ("( A - B ) <_ C", "A <_ ( C + B )", "A < ( C + B )"),
            ("A < B", "-u B <_ -u A", "-u A <_ -u B"),
            ("A < B", "( A + 1 ) <_ B", "( A + 2 ) <_ B"),
            (f"A < ( B + {n + 1} )", f"A <_ ( B + {n} )", f"A < ( B + {n} )"),
        ]
    )
    return stated(random, [*members("ZZ"), given], true, false)


def increasing(random, depth):
    """A positive term that grows strictly with the positive number `@`."""
    if depth == 0:
        return "@"
    inner, n = increasing(random, depth - 1), random.randint(2, 5)
    return random.choice(
        [
            f"( {inner} + C )",
            f"( {n} x. {inner} )",
            f"( {inner} x. ( @ + {n} ) )",
            f"( {inner} / C )",
            f"( {inner} ^ {n} )",
            f"( sqrt ` {inner} )",
            f"( exp ` {inner} )",
            f"( C / ( {n} / {inner} ) )",
        ]
    )


def monotone(random):
    shape = random.choice(["{}", "( log ` {} )"]).format(increasing(random, 3))
    lesser, greater = shape.replace("@", "A"), shape.replace("@", "B")
    relation = random.choice(["<", "<_"])
    claims = [f"{lesser} {relation} {greater}", f"{greater} {relation} {lesser}"]
    return stated(random, [*members("RR+"), "A < B"], *claims)


def bounded_parts(random):
    m, n = random.randint(1, 4), random.randint(2, 4)
    term, most = random.choice(
        [
            ("( ( A x. B ) x. A )", m * n * m),
            ("( ( A ^ 3 ) + ( B ^ 3 ) )", m**3 + n**3),
            ("( ( A x. B ) / C )", m * n),
            ("( ( B ^ 4 ) - C )", n**4 - 1),
        ]
    )
    hypotheses = [*members("RR+"), f"A <_ {m}", f"B <_ {n}", "1 <_ C"]
    return stated(random, hypotheses, f"{term} <_ {numeral(most)}", f"{term} < {numeral(most)}")


def triangles(random):
    m, n, k = (random.randint(1, 4) for _ in range(3))
    if random.random() < 0.3:
        hypotheses = [f"( abs ` ( A - B ) ) <_ {m}", f"{m + n} <_ ( abs ` B )"]
        claims = [f"{n} {relation} ( abs ` A )" for relation in ("<_", "<")]
    else:
        second = random.choice(["( B - C )", "( C - B )"])
        hypotheses = [f"( abs ` ( A - B ) ) <_ {m}", f"( abs ` {second} ) <_ {n}"]
        term = f"( abs ` ( {times(k, 'A')} - {times(k, 'C')} ) )"
        claims = [f"{term} {relation} {numeral(k * (m + n))}" for relation in ("<_", "<")]
    return stated(random, [*members("CC"), *hypotheses], *claims)


def square_roots(random):
    a, b = random.sample([2, 3, 5, 6, 7, 10, 11], 2)
    total = f"( ( sqrt ` {numeral(a)} ) + ( sqrt ` {numeral(b)} ) )"
    if random.random() < 0.5:
        floor = math.floor(math.sqrt(a) + math.sqrt(b))
        return [Problem(f"( |_ ` {total} ) = {floor + shift}") for shift in (0, 1)]
    below = a + b + math.isqrt(4 * a * b)
    return [Problem(f"{total} < ( sqrt ` {numeral(below + shift)} )") for shift in (1, 0)]


def extrema(random):
    a, b = random.sample(["A", "B", "( C + 1 )"], 2)
    greater, lesser = f"if ( {a} <_ {b} , {b} , {a} )", f"if ( {a} <_ {b} , {a} , {b} )"
    claims = random.choice(
        [
            [f"( {greater} + {lesser} ) = ( {a} {sign} {b} )" for sign in "+-"],
            [f"{lesser} <_ {greater}", f"{greater} <_ {lesser}"],
            [f"( {a} + {b} ) <_ ( 2 x. {extremum} )" for extremum in (greater, lesser)],
        ]
    )
    return stated(random, members("RR"), *claims)


def sums_of_squares(random):
    """Two squares of quadratics, multiplied out. Both are zero where `A` and `B` are one."""
    m, n = random.randint(1, 3), random.randint(1, 3)
    left = f"( {times(2 * m, '( ( A ^ 2 ) x. B )')} + {times(2 * n, '( A x. B )')} )"
    right = f"( {times(m, '( A ^ 4 )')} + {times(m, '( B ^ 2 )')} )"
    right = f"( {right} + {times(n, '( ( ( A x. B ) ^ 2 ) + 1 )')} )"
    return stated(random, members("RR"), f"{left} <_ {right}", f"{left} < {right}")


def witnesses(random):
    """The matrix of the two given multiples has determinant one, so each variable is a multiple."""
    m, n = random.randint(1, 4), random.randint(1, 4)
    given = [f"C || ( A + {times(m, 'B')} )", f"C || ( {times(n, 'A')} + {times(m * n + 1, 'B')} )"]
    term = random.choice(["A", "B", "( A - B )", "( ( A x. A ) + ( B x. C ) )"])
    return stated(random, [*members("ZZ"), *given], f"C || {term}", f"C || ( {term} + 1 )")


def congruences(random):
    modulus = random.randint(5, 12)
    point = [random.randrange(modulus) for _ in range(3)]
    rows = [[random.randint(1, 5) for _ in point] for _ in range(2)]
    rows.append([2 * a - b for a, b in zip(*rows, strict=True)])

    def congruence(row, shift=0):
        value = (sum(a * b for a, b in zip(row, point, strict=True)) + shift) % modulus
        sides = [f"( {linear_form(row)} mod {numeral(modulus)} )", numeral(value)]
        return " = ".join(random.sample(sides, 2))

    hypotheses = [*members("ZZ"), congruence(rows[0]), congruence(rows[1])]
    return stated(random, hypotheses, congruence(rows[2]), congruence(rows[2], 1))


def residues(random):
    modulus, exponent = random.randint(3, 5), 2
    taken = {pow(n, exponent, modulus) for n in range(modulus)}
    missed = sorted(set(range(modulus)) - taken)
    shifts = [modulus - random.choice(missed), modulus - random.choice(sorted(taken))]
    claims = [f"-. {modulus} || ( ( A ^ {exponent} ) + {shift} )" for shift in shifts]
    return stated(random, ["A e. ZZ"], *claims)


def common_divisors(random):
    m, n = random.randint(1, 6), random.randint(1, 4)
    first = f"( {times(m, 'A')} + 1 )"
    second = f"( {times(m * n + m, 'A')} + {n} )"
    sides = [[f"( {first} gcd {second} )", value] for value in "12"]
    return stated(random, ["A e. NN"], *(" = ".join(random.sample(pair, 2)) for pair in sides))


def composites(random):
    """Just below the bound, one factor is 1 and the other is prime."""
    n = random.choice([1, 2, 3, 5, 6])
    claim = f"-. ( ( A ^ 2 ) - {numeral(n * n)} ) e. Prime"
    return [stated(random, [f"A e. ( ZZ>= ` {n + shift} )"], claim)[0] for shift in (2, 1)]


MOST_BYTES = {
    chains: 1000,
    moved_terms: 2000,
    monotone: 2000,
    bounded_parts: 4000,
    triangles: 5000,
    square_roots: 8000,
    extrema: 5000,
    sums_of_squares: 15000,
    witnesses: 8000,
    congruences: 15000,
    residues: 6000,
    common_divisors: 5000,
    composites: 6000,
}
