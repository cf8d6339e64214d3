"""Ordinary notation: what it means in set.mm's spelling, what it refuses, and the round trip."""

import pytest

import mmcore
from mmcore import _core


@pytest.fixture(scope="module")
def notation(set_mm):
    return _core.Notation(set_mm._core)


MEANINGS = r"""
a + b * c ^ d = 0                 | ( a + ( b x. ( c ^ d ) ) ) = 0
a - b - c = a / b / c             | ( ( a - b ) - c ) = ( ( a / b ) / c )
a^b^c = 2^-n                      | ( a ^ ( b ^ c ) ) = ( 2 ^ -u n )
-a^2 = -a * b                     | -u ( a ^ 2 ) = ( -u a x. b )
-(a + b) = a*-b                   | -u ( a + b ) = ( a x. -u b )
-1^k = ( -u 1 ^ k )               | -u ( 1 ^ k ) = ( -u 1 ^ k )
a .x. b .+ b .x. a .- c = 0g(R)   | ( ( ( a .x. b ) .+ ( b .x. a ) ) .- c ) = ( 0g ` R )
F(x)(y) = F(x, y)^2               | ( ( F ` x ) ` y ) = ( ( x F y ) ^ 2 )
F ` x + 1 = abs (x)               | ( ( F ` x ) + 1 ) = ( abs ` x )
`'F(y) e. dom F(y)                | ( `' F ` y ) e. dom ( F ` y )
2009 != 10                        | ; ; ; 2 0 0 9 =/= 10
A > B                             | B < A
A >= B + 1                        | ( B + 1 ) <_ A
( A * B ) = A * *(B)              | ( A x. B ) = ( A x. ( * ` B ) )
0<x<=1                            | ( 0 < x /\ x <_ 1 )
7 || A + B                        | 7 || ( A + B )
N^2 mod 4 = -A gcd B              | ( ( N ^ 2 ) mod 4 ) = ( -u A gcd B )
k e. 1...N-1                      | k e. ( 1 ... ( N - 1 ) )
A u. B u. C C_ D                  | ( ( A u. B ) u. C ) C_ D
x D y = y D x                     | ( x D y ) = ( y D x )
a +g(R) b = c                     | ( a ( +g ` R ) b ) = c
ph -> ps -> ch <-> th             | ( ( ph -> ( ps -> ch ) ) <-> th )
-. ph /\ ps \/ ch -> th           | ( ( ( -. ph /\ ps ) \/ ch ) -> th )
ph /\ ps /\ ch                    | ( ( ph /\ ps ) /\ ch )
(a > 0 /\ ps /\ ch)               | ( 0 < a /\ ps /\ ch )
-. a = b                          | -. a = b
A. x e. B x .x. x = x /\ ph       | ( A. x e. B ( x .x. x ) = x /\ ph )
A. x e. A u. B F(x) <= m          | A. x e. ( A u. B ) ( F ` x ) <_ m
A. x e. A (x + 1) * 2 > -x        | A. x e. A -u x < ( ( x + 1 ) x. 2 )
F : A X. B --> RR                 | F : ( A X. B ) --> RR
F = x e. A |-> x^2                | F = ( x e. A |-> ( x ^ 2 ) )
sum_ k e. A 2*k^2 + 1 = 0         | ( sum_ k e. A ( 2 x. ( k ^ 2 ) ) + 1 ) = 0
(sum_ k e. A k^2) = 0             | sum_ k e. A ( k ^ 2 ) = 0
( sum_ k e. A k ^ 2 ) > 0         | 0 < ( sum_ k e. A k ^ 2 )
if(x>0, x, -x) e. {a, b+1}        | if ( 0 < x , x , -u x ) e. { a , ( b + 1 ) }
seq 1(+, F) ~~> sup(A, RR, <)     | seq 1 ( + , F ) ~~> sup ( A , RR , < )
2^m = t*(1-t)                     | ( 2 ^ m ) = ( t x. ( 1 - t ) )
f(x)+g(x)-h(x) < e/2              | ( ( ( f ` x ) + ( g ` x ) ) - ( h ` x ) ) < ( e / 2 )
A^n + B^n = C^n                   | ( ( A ^ n ) + ( B ^ n ) ) = ( C ^ n )
-u + v = -v                       | ( -u u + v ) = -u v
.- = -g(G)                        | .- = ( -g ` G )
A ^m B ~~ C                       | ( A ^m B ) ~~ C
"""


@pytest.mark.parametrize("line", MEANINGS.strip().splitlines())
def test_a_text_means_one_term(notation, line):
    text, strict = (part.strip() for part in line.split("  | "))
    assert notation.read([text]) == [strict]
    assert notation.read(notation.print([strict])) == [strict]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A u. B i^i C = D", "`( ( A u. B ) i^i C )` and `( A u. ( B i^i C ) )`"),
        ("A + B mod 3 = 1", "`( ( A + B ) mod 3 )` and `( A + ( B mod 3 ) )`"),
        ("A mod 3 * B = 1", "`( A mod ( 3 x. B ) )` and `( ( A mod 3 ) x. B )`"),
        (r"ph \/_ ps -> ch", "two readings"),
        ("( sum_ k e. A F(k) / N ) = 1", "two readings"),
        ("sum_ k e. A N _C k = 1", "and `sum_ k e. A ( N _C k )`"),
        ("1 + sum_ k e. A F(k) + k = 1", "and `( 1 + sum_ k e. A ( ( F ` k ) + k ) )`"),
        ("2x = 1", "`2x` cannot come here: a product needs `*`"),
        ("2(x + 1) = 3", "`(` cannot come here: a product needs `*`"),
        ("(a + b)(a - b) = 3", "`(` cannot come here: a product needs `*`"),
        ("y = 2 x - 1", "`x` cannot come here"),
        ("sin x = 1", "a function's argument needs brackets"),
        ("a + * b = 1", "cannot come here"),
        ("x = -. y", "`-.` cannot come here"),
        ("x = 1.5", "`1.5` is not a numeral"),
        ("x = 007", "`007` is not a numeral"),
        ("a + 2*b", "this is a term"),
        ("a = (b + 3", "never closed"),
        ("a =", "ends too early"),
        ("foo(x) = 1", "`foo` is not a symbol"),
        ("x ≤ y", "`≤` is not a symbol"),
        ("A e. Even", "another contributor's mathbox"),
        ("_ = 1", "`_` cannot be used here"),
        pytest.param("(" * 3000 + "1", "500 levels of nesting", id="deep"),
        pytest.param("1" + " + 1" * 30_000 + " = 1", "65,534 subterms", id="long"),
    ],
)
def test_nothing_is_guessed(notation, text, message):
    with pytest.raises(mmcore.Error) as refusal:
        notation.read([text])
    assert message in str(refusal.value).partition("`: ")[2]


def test_the_deepest_nesting_is_read(notation):
    assert notation.read(["(" * 490 + "a" + ")" * 490 + " = b"]) == ["a = b"]


def test_a_wildcard_stands_for_any_sort(notation):
    [read] = notation.read(["A. _ e. _V (_ -> _ + 1 <= abs(_))"], wildcards=True)
    assert read == "A. _ e. _V ( _ -> ( _ + 1 ) <_ ( abs ` _ ) )"


def test_printing_uses_few_brackets(notation):
    strict = "( ( A e. RR /\\ 0 <_ A ) -> ( ( ( sqrt ` A ) ^ 2 ) - -u ; 1 2 ) =/= ( 2 x. A ) )"
    assert notation.print([strict]) == ["A e. RR /\\ 0 <= A -> sqrt(A)^2 - -12 != 2 * A"]


def test_every_statement_before_the_mathboxes_is_printed_and_read_back(set_mm, notation):
    formulas = map(set_mm.formula, set_mm.labels[: set_mm.number("mathbox")])
    strict = list({text.removeprefix("|- ") for text in formulas if text.startswith("|- ")})
    printed = notation.print(strict)
    assert notation.read(printed) == strict
    # The printer may fall back on set.mm's spelling, but must seldom need to.
    assert sum(text.startswith("( ") for text in printed) < len(strict) / 200 and len(strict) > 3e4
