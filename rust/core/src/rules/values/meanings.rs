//! Finds out which symbols a database uses as set.mm does.
//!
//! Another database may write `+` for addition modulo 2, or `\/` for a connective of three truth
//! values. A refutation may therefore evaluate a symbol only on one of two grounds:
//!
//! - The database states laws that fix the symbol's value on all truth values or rational numbers.
//!   It can then prove what the evaluator calculates. None of the laws needs the excluded middle
//!   unless it has an intuitionistic version, so iset.mm qualifies as far as it has the symbols.
//! - The symbol is a connective, and all the axioms are true in two-valued truth tables. Whatever
//!   can be proved is then true in them as well, however few the axioms are.

use rustc_hash::FxHashSet;

use super::Evaluator;
use crate::database::Kind;
use crate::index::Index;
use crate::logic::signature;
use crate::term::{Context, Lemma, TermId};

const CONNECTIVES: &str = "-> -. <-> and or and3 or3 xor nand T. F.";
/// An axiom with more formula variables than this has too long a truth table.
const MAX_VARIABLES: usize = 12;

/// Some symbols, and what fixes their meaning.
struct Characterisation {
    /// By the names of the table of syntax, with spaces between them.
    symbols: &'static str,
    /// The symbols that the laws take for granted. They come earlier in the table.
    given: &'static str,
    /// Statements as [`find_lemma`](crate::logic::find_lemma) reads them. Where databases differ, a law
    /// has several versions with `or` between them.
    laws: &'static [&'static str],
}

const fn fix(
    symbols: &'static str,
    given: &'static str,
    laws: &'static [&'static str],
) -> Characterisation {
    Characterisation { symbols, given, laws }
}

/// A symbol that is listed twice needs only one of its entries. Axioms and definitions are
/// preferred as laws, since a user may have taken the proof of a theorem away.
const CHARACTERISATIONS: &[Characterisation] = &[
    fix(
        "-> -.",
        "",
        &[
            "ph & ( ph -> ps ) => ps or ( ph -> ps ) & ph => ps",
            "( ph -> ( ps -> ph ) )",
            "( ( ph -> ( ps -> ch ) ) -> ( ( ph -> ps ) -> ( ph -> ch ) ) )",
            "( ( -. ph -> -. ps ) -> ( ps -> ph ) ) or ( -. ph -> ( ph -> ps ) )",
            "( ( -. ph -> -. ps ) -> ( ps -> ph ) ) or ( ( ph -> -. ph ) -> -. ph )",
        ],
    ),
    fix(
        "<->",
        "->",
        &["-. ( ( ( ph <-> ps ) -> -. ( ( ph -> ps ) -> -. ( ps -> ph ) ) ) \
            -> -. ( -. ( ( ph -> ps ) -> -. ( ps -> ph ) ) -> ( ph <-> ps ) ) )"],
    ),
    fix(
        "<->",
        "->",
        &[
            "( ( ph <-> ps ) -> ( ph -> ps ) )",
            "( ( ph <-> ps ) -> ( ps -> ph ) )",
            "( ( ph -> ps ) -> ( ( ps -> ph ) -> ( ph <-> ps ) ) )",
        ],
    ),
    fix("and", "<->", &[r"( ( ph /\ ps ) <-> -. ( ph -> -. ps ) )"]),
    fix(
        "and",
        "->",
        &[
            r"( ( ph /\ ps ) -> ph )",
            r"( ( ph /\ ps ) -> ps )",
            r"( ph -> ( ps -> ( ph /\ ps ) ) )",
        ],
    ),
    fix("or", "<->", &[r"( ( ph \/ ps ) <-> ( -. ph -> ps ) )"]),
    fix("or", "<-> and", &[r"( ( ( ph \/ ch ) -> ps ) <-> ( ( ph -> ps ) /\ ( ch -> ps ) ) )"]),
    fix(
        "or",
        "->",
        &[
            r"( ph -> ( ph \/ ps ) )",
            r"( ph -> ( ps \/ ph ) )",
            r"( ( ph -> ps ) -> ( ( ch -> ps ) -> ( ( ph \/ ch ) -> ps ) ) )",
        ],
    ),
    fix("and3", "<-> and", &[r"( ( ph /\ ps /\ ch ) <-> ( ( ph /\ ps ) /\ ch ) )"]),
    fix("or3", "<-> or", &[r"( ( ph \/ ps \/ ch ) <-> ( ( ph \/ ps ) \/ ch ) )"]),
    fix("xor", "<->", &[r"( ( ph \/_ ps ) <-> -. ( ph <-> ps ) )"]),
    fix("xor", "<-> and or", &[r"( ( ph \/_ ps ) <-> ( ( ph \/ ps ) /\ -. ( ph /\ ps ) ) )"]),
    fix("nand", "<-> and", &[r"( ( ph -/\ ps ) <-> -. ( ph /\ ps ) )"]),
    fix("T.", "->", &["T. or ( ph -> T. )"]),
    fix("F.", "->", &["-. F. or ( F. -> ph )"]),
    // An ordered field holds the rational numbers, and no two of them are equal in it.
    fix(
        "numbers = =/= e. setvar 0 1 + x. -u / < RR CC",
        "<-> and and3",
        &[
            "A = A",
            "( A = B -> ( A = C <-> B = C ) )",
            "( A = B -> ( A e. C <-> B e. C ) )",
            "( A = B -> ( F ` A ) = ( F ` B ) )",
            r"( ( A = B /\ C = D ) -> ( A F C ) = ( B F D ) )",
            r"( ( A = B /\ C = D ) -> ( A R C <-> B R D ) )",
            "( A e. RR -> A e. CC )",
            "1 e. RR",
            r"( ( A e. RR /\ B e. RR ) -> ( A + B ) e. RR )",
            r"( ( A e. RR /\ B e. RR ) -> ( A x. B ) e. RR )",
            r"( ( A e. CC /\ B e. CC ) -> ( A + B ) = ( B + A ) )",
            r"( ( A e. CC /\ B e. CC ) -> ( A x. B ) = ( B x. A ) )",
            r"( ( A e. CC /\ B e. CC /\ C e. CC ) -> ( ( A + B ) + C ) = ( A + ( B + C ) ) )",
            r"( ( A e. CC /\ B e. CC /\ C e. CC ) -> ( ( A x. B ) x. C ) = ( A x. ( B x. C ) ) )",
            r"( ( A e. CC /\ B e. CC /\ C e. CC ) -> ( A x. ( B + C ) ) = ( ( A x. B ) + ( A x. C ) ) )",
            "( A e. CC -> ( A + 0 ) = A )",
            "( A e. CC -> ( A x. 1 ) = A )",
            "( A e. RR -> -u A e. RR )",
            "( A e. CC -> ( A + -u A ) = 0 )",
            "( A =/= B <-> -. A = B )",
            r"( ( A e. RR /\ B e. RR /\ B =/= 0 ) -> ( A / B ) e. RR )
            or ( ( A e. RR /\ B e. RR /\ B # 0 ) -> ( A / B ) e. RR )",
            r"( ( A e. CC /\ B e. CC /\ B =/= 0 ) -> ( B x. ( A / B ) ) = A )
            or ( ( A e. CC /\ B e. CC /\ B # 0 ) -> ( B x. ( A / B ) ) = A )",
            "0 < 1",
            "( A e. RR -> -. A < A )",
            r"( ( A e. RR /\ B e. RR /\ C e. RR ) -> ( ( A < B /\ B < C ) -> A < C ) )",
            r"( ( A e. RR /\ B e. RR /\ C e. RR ) -> ( A < B -> ( C + A ) < ( C + B ) ) )",
            r"( ( A e. RR /\ B e. RR ) -> ( ( 0 < A /\ 0 < B ) -> 0 < ( A x. B ) ) )",
        ],
    ),
    fix("<_", "numbers", &[r"( ( A e. RR /\ B e. RR ) -> ( A <_ B <-> -. B < A ) )"]),
    fix("_V", "numbers", &["( A e. B -> A e. _V )"]),
    fix(">", "_V", &[r"( ( A e. _V /\ B e. _V ) -> ( A > B <-> B < A ) )"]),
    fix(">_", "_V <_", &[r"( ( A e. _V /\ B e. _V ) -> ( A >_ B <-> B <_ A ) )"]),
    fix("-", "numbers", &[r"( ( A e. CC /\ B e. CC ) -> ( A + -u B ) = ( A - B ) )"]),
    fix("2", "numbers", &["2 = ( 1 + 1 )"]),
    fix("3", "2", &["3 = ( 2 + 1 )"]),
    fix("4", "3", &["4 = ( 3 + 1 )"]),
    fix("5", "4", &["5 = ( 4 + 1 )"]),
    fix("6", "5", &["6 = ( 5 + 1 )"]),
    fix("7", "6", &["7 = ( 6 + 1 )"]),
    fix("8", "7", &["8 = ( 7 + 1 )"]),
    fix("9", "8", &["9 = ( 8 + 1 )"]),
    fix("10", "9", &["10 = ( 9 + 1 )"]),
    fix(";", "9", &["; A B = ( ( ( 9 + 1 ) x. A ) + B )"]),
    fix(";", "10", &["; A B = ( ( 10 x. A ) + B )"]),
    fix(
        "NN",
        "<_",
        &[
            "1 e. NN",
            "( A e. NN -> ( A + 1 ) e. NN )",
            "( A e. NN -> 1 <_ A )",
            r"( ( A e. NN /\ B e. NN ) -> ( A < B <-> ( A + 1 ) <_ B ) )",
        ],
    ),
    fix("NN0", "NN or", &[r"( A e. NN0 <-> ( A e. NN \/ A = 0 ) )"]),
    fix("ZZ", "NN or3", &[r"( A e. ZZ <-> ( A e. RR /\ ( A = 0 \/ A e. NN \/ -u A e. NN ) ) )"]),
    fix("QQ", "ZZ", &[r"( ( A e. ZZ /\ B e. NN ) -> ( A / B ) e. QQ )"]),
    fix("RR+", "numbers", &[r"( A e. RR+ <-> ( A e. RR /\ 0 < A ) )"]),
    fix("RR*", "numbers", &["( A e. RR -> A e. RR* )"]),
    fix("singleton", "numbers", &["( A e. V -> ( A e. { B } <-> A = B ) )"]),
    fix("pair", "numbers or", &[r"( A e. V -> ( A e. { B , C } <-> ( A = B \/ A = C ) ) )"]),
    fix(
        "triple",
        "numbers or3",
        &[r"( A e. V -> ( A e. { B , C , D } <-> ( A = B \/ A = C \/ A = D ) ) )"],
    ),
    fix("ZZ>=", "ZZ", &[r"( N e. ( ZZ>= ` M ) <-> ( M e. ZZ /\ N e. ZZ /\ M <_ N ) )"]),
    fix(
        "...",
        "ZZ",
        &[
            r"( K e. ( M ... N ) <-> ( ( M e. ZZ /\ N e. ZZ /\ K e. ZZ ) /\ ( M <_ K /\ K <_ N ) ) )",
        ],
    ),
    fix(
        "..^",
        "... -",
        &["( N e. ZZ -> ( M ..^ N ) = ( M ... ( N - 1 ) ) )", "( K e. ( M ..^ N ) -> N e. ZZ )"],
    ),
    fix(
        "(,)",
        "RR*",
        &[
            r"( ( A e. RR* /\ B e. RR* ) -> ( C e. ( A (,) B ) <-> ( C e. RR /\ A < C /\ C < B ) ) )",
        ],
    ),
    fix(
        "[,]",
        "<_",
        &[
            r"( ( A e. RR /\ B e. RR ) -> ( C e. ( A [,] B ) <-> ( C e. RR /\ A <_ C /\ C <_ B ) ) )",
        ],
    ),
    fix(
        "[,)",
        "RR* <_",
        &[
            r"( ( A e. RR /\ B e. RR* ) -> ( C e. ( A [,) B ) <-> ( C e. RR /\ A <_ C /\ C < B ) ) )",
        ],
    ),
    fix(
        "(,]",
        "RR* <_",
        &[
            r"( ( A e. RR* /\ B e. RR ) -> ( C e. ( A (,] B ) <-> ( C e. RR /\ A < C /\ C <_ B ) ) )",
        ],
    ),
    fix(
        "A.",
        "numbers",
        &[
            "( x = A -> ( ph <-> ps ) ) => ( A e. B -> ( A. x e. B ph -> ps ) )",
            "( x e. A -> ph ) => A. x e. A ph",
        ],
    ),
    fix(
        "E.",
        "numbers",
        &[
            r"( x = A -> ( ph <-> ps ) ) => ( ( A e. B /\ ps ) -> E. x e. B ph )",
            "( x e. A -> -. ph ) => -. E. x e. A ph",
        ],
    ),
    fix(
        "^",
        "NN0",
        &[
            "( A e. CC -> ( A ^ 0 ) = 1 )",
            r"( ( A e. CC /\ N e. NN0 ) -> ( A ^ ( N + 1 ) ) = ( ( A ^ N ) x. A ) )",
            r"( ( A e. CC /\ N e. NN0 ) -> ( A ^ -u N ) = ( 1 / ( A ^ N ) ) )
            or ( ( A e. CC /\ A # 0 /\ N e. NN0 ) -> ( A ^ -u N ) = ( 1 / ( A ^ N ) ) )",
        ],
    ),
    fix(
        "^c",
        "^ ZZ RR+",
        &[
            r"( ( A e. CC /\ A =/= 0 /\ B e. ZZ ) -> ( A ^c B ) = ( A ^ B ) )",
            r"( ( A e. RR+ /\ B e. RR /\ C e. CC ) -> ( A ^c ( B x. C ) ) = ( ( A ^c B ) ^c C ) )",
        ],
    ),
    fix("sqrt", "^ 2", &[r"( ( A e. RR /\ 0 <_ A ) -> ( sqrt ` ( A ^ 2 ) ) = A )"]),
    fix(
        "logb",
        "^ ZZ RR+",
        &[r"( ( B e. RR+ /\ B =/= 1 /\ M e. ZZ ) -> ( B logb ( B ^ M ) ) = M )"],
    ),
    fix(
        "abs",
        "<_",
        &[
            r"( ( A e. RR /\ 0 <_ A ) -> ( abs ` A ) = A )",
            r"( ( A e. RR /\ A <_ 0 ) -> ( abs ` A ) = -u A )",
        ],
    ),
    fix(
        "|_",
        "ZZ",
        &[r"( ( A e. RR /\ B e. ZZ ) -> ( ( |_ ` A ) = B <-> ( B <_ A /\ A < ( B + 1 ) ) ) )"],
    ),
    fix("|^", "|_", &["( A e. RR -> ( |^ ` A ) = -u ( |_ ` -u A ) )"]),
    fix(
        "mod",
        "|_ - RR+",
        &[r"( ( A e. RR /\ B e. RR+ ) -> ( A mod B ) = ( A - ( B x. ( |_ ` ( A / B ) ) ) ) )"],
    ),
    fix(
        "!",
        "NN0",
        &["( ! ` 0 ) = 1", "( N e. NN0 -> ( ! ` ( N + 1 ) ) = ( ( ! ` N ) x. ( N + 1 ) ) )"],
    ),
    fix(
        "_C",
        "! ... -",
        &[
            "( K e. ( 0 ... N ) -> ( N _C K ) = ( ( ! ` N ) / ( ( ! ` ( N - K ) ) x. ( ! ` K ) ) ) )",
            r"( ( N e. NN0 /\ K e. ZZ /\ ( K < 0 \/ N < K ) ) -> ( N _C K ) = 0 )",
        ],
    ),
    fix(
        "||",
        "ZZ E.",
        &[r"( ( M e. ZZ /\ N e. ZZ ) -> ( M || N <-> E. x e. ZZ ( x x. M ) = N ) )"],
    ),
    fix(
        "gcd",
        "|| NN0",
        &[
            r"( ( M e. ZZ /\ N e. ZZ ) -> ( M gcd N ) e. NN0 )",
            r"( ( M e. ZZ /\ N e. ZZ ) -> ( ( M gcd N ) || M /\ ( M gcd N ) || N ) )",
            r"( ( K e. ZZ /\ M e. ZZ /\ N e. ZZ ) -> ( ( K || M /\ K || N ) -> K || ( M gcd N ) ) )",
        ],
    ),
    fix(
        "lcm",
        "|| NN0",
        &[
            r"( ( M e. ZZ /\ N e. ZZ ) -> ( M lcm N ) e. NN0 )",
            r"( ( M e. ZZ /\ N e. ZZ ) -> ( M || ( M lcm N ) /\ N || ( M lcm N ) ) )",
            r"( ( K e. ZZ /\ M e. ZZ /\ N e. ZZ ) -> ( ( M || K /\ N || K ) -> ( M lcm N ) || K ) )",
        ],
    ),
    fix(
        "Prime",
        "|| ZZ>= A. 2 or",
        &[
            r"( P e. Prime <-> ( P e. ( ZZ>= ` 2 ) /\ A. x e. NN ( x || P -> ( x = 1 \/ x = P ) ) ) )",
        ],
    ),
    fix("(/)", "...", &[r"( ( M e. ZZ /\ N e. ZZ ) -> ( N < M <-> ( M ... N ) = (/) ) )"]),
    fix(
        "sum_",
        "(/) ZZ>=",
        &[
            "( A = B -> sum_ k e. A C = sum_ k e. B C )",
            "sum_ k e. (/) A = 0",
            r"( k = M -> A = B ) => ( ( M e. ZZ /\ B e. CC ) -> sum_ k e. ( M ... M ) A = B )",
            r"( ph -> N e. ( ZZ>= ` M ) ) & ( ( ph /\ k e. ( M ... ( N + 1 ) ) ) -> A e. CC )
            & ( k = ( N + 1 ) -> A = B )
            => ( ph -> sum_ k e. ( M ... ( N + 1 ) ) A = ( sum_ k e. ( M ... N ) A + B ) )",
        ],
    ),
    fix(
        "prod_",
        "(/) ZZ>=",
        &[
            "( A = B -> prod_ k e. A C = prod_ k e. B C )",
            "prod_ k e. (/) A = 1",
            r"( k = M -> A = B ) => ( ( M e. ZZ /\ B e. CC ) -> prod_ k e. ( M ... M ) A = B )",
            r"( ph -> N e. ( ZZ>= ` M ) ) & ( ( ph /\ k e. ( M ... ( N + 1 ) ) ) -> A e. CC )
            & ( k = ( N + 1 ) -> A = B )
            => ( ph -> prod_ k e. ( M ... ( N + 1 ) ) A = ( prod_ k e. ( M ... N ) A x. B ) )",
        ],
    ),
];

/// The symbols that have set.mm's meaning in one database.
pub struct Meanings(FxHashSet<&'static str>);

impl Meanings {
    pub fn has(&self, symbol: &str) -> bool {
        self.0.contains(symbol)
    }

    /// Whether a class variable may stand for any rational number.
    pub fn has_numbers(&self) -> bool {
        self.has("numbers")
    }
}

/// Whether the database states one of the versions of a law.
pub(super) fn is_established(law: &str, index: &Index, context: &Context) -> bool {
    law.split(" or ").any(|version| index.statements.establishes(context, &signature(version)))
}

impl Evaluator<'_> {
    pub fn find_meanings(&self, index: &Index, context: &Context) -> Meanings {
        let holds = |law: &&str| is_established(law, index, context);
        let mut symbols = FxHashSet::default();
        for entry in CHARACTERISATIONS {
            if entry.given.split_whitespace().all(|symbol| symbols.contains(symbol))
                && entry.laws.iter().all(holds)
            {
                symbols.extend(entry.symbols.split(' '));
            }
        }
        let lacks_a_connective = CONNECTIVES.split(' ').any(|symbol| !symbols.contains(symbol));
        if lacks_a_connective && self.axioms_fit_truth_tables() {
            symbols.extend(CONNECTIVES.split(' '));
        }
        Meanings(symbols)
    }

    fn axioms_fit_truth_tables(&self) -> bool {
        let theory = self.theory;
        let database = &*self.theory.database;
        let is_axiom = |label| database[label].kind == Kind::Axiom;
        let mut axioms = theory.lemmas().inherited().iter().filter(|lemma| is_axiom(lemma.label));
        // An axiom that the grammar cannot read might say anything.
        theory.left_out().iter().all(|entry| !is_axiom(entry.label))
            && axioms.all(|axiom| self.fits_truth_tables(axiom))
    }

    /// Whether the conclusion is true in every row in which the hypotheses are.
    fn fits_truth_tables(&self, axiom: &Lemma) -> bool {
        let variables = axiom.variables.iter().map(|variable| variable.1);
        let variables: Vec<_> = variables.filter(|&variable| self.is_formula(variable)).collect();
        if variables.len() > MAX_VARIABLES {
            return false;
        }
        (0..1 << variables.len()).all(|row| {
            let is_true = |formula: &TermId| self.is_true_in_row(*formula, &variables, row);
            !axiom.hypotheses.iter().all(is_true) || is_true(&axiom.conclusion)
        })
    }

    /// Bit `i` of `row` is the truth value of variable `i`. Other notation may be given any value,
    /// since no refutation evaluates it. It gets the conjunction of its subformulas, as in a world
    /// of one object: `A = B` is true, and `A. x ph` is as true as `ph`.
    fn is_true_in_row(&self, formula: TermId, variables: &[TermId], row: u32) -> bool {
        if let Some(number) = variables.iter().position(|&variable| variable == formula) {
            return row >> number & 1 == 1;
        }
        let parts =
            self.terms.operands(formula).iter().copied().filter(|&part| self.is_formula(part));
        let truths: Vec<_> = parts.map(|part| self.is_true_in_row(part, variables, row)).collect();
        match (self.read(formula).name, &truths[..]) {
            ("F.", []) => false,
            ("-.", &[a]) => !a,
            ("->", &[a, b]) => !a || b,
            ("<->", &[a, b]) => a == b,
            ("xor", &[a, b]) => a != b,
            ("nand", &[a, b]) => !(a && b),
            ("or" | "or3", _) => truths.contains(&true),
            _ => !truths.contains(&false),
        }
    }
}
