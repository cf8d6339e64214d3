//! The sizes of finite sets.

use super::conditions::{convert_body, law_for, law_with, require, restate, settle_fully};
use super::{on_sums, sets};
use crate::rules::{Fact, Reasoner, numerals};
use crate::term::TermId;

/// For each kind of set, the statements that give its size from the sizes of its parts.
const SIZES: &[(&str, &str)] = &[
    ("(/)", "=> ( # ` (/) ) = 0"),
    ("singleton", "A e. _V => ( # ` { A } ) = 1"),
    ("pair", "A e. _V & B e. _V & A =/= B => ( # ` { A , B } ) = 2"),
    (
        "triple",
        "A e. _V & B e. _V & C e. _V & A =/= B & B =/= C & C =/= A => ( # ` { A , B , C } ) = 3",
    ),
    ("...", "N e. NN0 => ( # ` ( 1 ... N ) ) = N"),
    ("...", "N e. NN0 => ( # ` ( 0 ... N ) ) = ( N + 1 )"),
    ("...", "N e. ( ZZ>= ` M ) => ( # ` ( M ... N ) ) = ( ( N - M ) + 1 )"),
    ("..^", "N e. NN0 => ( # ` ( 0 ..^ N ) ) = N"),
    ("..^", "N e. ( ZZ>= ` M ) => ( # ` ( M ..^ N ) ) = ( N - M )"),
    ("X.", "A e. Fin & B e. Fin => ( # ` ( A X. B ) ) = ( ( # ` A ) x. ( # ` B ) )"),
    ("operation", "A e. Fin & B e. Fin => ( # ` ( A ^m B ) ) = ( ( # ` A ) ^ ( # ` B ) )"),
    ("", "A e. Fin => ( # ` ~P A ) = ( 2 ^ ( # ` A ) )"),
    ("rab", "A e. Fin & K e. ZZ => ( # ` { x e. ~P A | ( # ` x ) = K } ) = ( ( # ` A ) _C K )"),
];

const UNION: &str = "A e. Fin & B e. Fin \
    => ( # ` ( A u. B ) ) = ( ( ( # ` A ) + ( # ` B ) ) - ( # ` ( A i^i B ) ) )";
const DISJOINT_UNION: &str =
    "A e. Fin & B e. Fin & ( A i^i B ) = (/) => ( # ` ( A u. B ) ) = ( ( # ` A ) + ( # ` B ) )";
const MULTIPLES: &str = "N e. NN & A e. ZZ & B e. ( ZZ>= ` ( A - 1 ) ) & C e. ZZ \
    => ( # ` { x e. ( A ... B ) | N || ( x - C ) } ) \
    = ( ( |_ ` ( ( B - C ) / N ) ) - ( |_ ` ( ( ( A - 1 ) - C ) / N ) ) )";

/// The size of a set of a kind that has a formula. The ring may use this on its atoms.
pub fn stated_size(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let ("#", &[set]) = cx.read(term).parts() else { return None };
    let name = cx.read(set).name;
    let mut statements = SIZES.iter().filter(|entry| entry.0 == name);
    statements.find_map(|(_, statement)| law_for(cx, statement, term, &[]))
}

/// Expresses a size by numbers, and by the sizes of unknown sets and of their intersections.
pub fn size(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let first = cx.nested(|cx| stated_size(cx, term).or_else(|| size_by_parts(cx, term)))?;
    cx.in_turn(term, |_, _| Some(first), |cx, it| on_sums(cx, it, &mut size))
}

fn size_by_parts(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let ("#", &[set]) = cx.read(term).parts() else { return None };
    let same_set = match cx.read(set).parts() {
        ("pair", _) => cx.rewrite("=> { A , B } = ( { A } u. { B } )", set)?,
        ("triple", _) => cx.rewrite("=> { A , B , C } = ( { A , B } u. { C } )", set)?,
        ("u.", &[a, b]) => match listed_union(cx, set, a, b) {
            Some(equation) => equation,
            None => {
                return match disjoint(cx, a, b) {
                    Some(disjoint) => law_for(cx, DISJOINT_UNION, term, &[disjoint]),
                    None => law_for(cx, UNION, term, &[]),
                };
            }
        },
        (r"\", &[a, b]) => return size_of_difference(cx, term, a, b),
        ("i^i", &[a, b]) if is_listed(cx, a) && is_listed(cx, b) => {
            return size_of_listed_intersection(cx, a, b);
        }
        ("i^i", &[a, b]) => {
            match cx.build("( A i^i B ) = (/)", &[a, b]).and_then(|it| cx.known(it)) {
                Some(empty) => empty,
                None if cx.spell(b) < cx.spell(a) => {
                    cx.rewrite("=> ( A i^i B ) = ( B i^i A )", set)?
                }
                None => return None,
            }
        }
        ("rab", _) => return count_multiples(cx, term, set),
        ("", _) => {
            let mut definitions = cx.equations_for(set).into_iter();
            definitions.find(|&it| {
                let value = cx.node(cx.result(it));
                value.size > 1 && value.rigid & cx.node(set).rigid == 0
            })?
        }
        _ => return None,
    };
    cx.replace(term, &[same_set])
}

fn size_of_difference(cx: &mut Reasoner, term: TermId, a: TermId, b: TermId) -> Option<Fact> {
    if let Some(inclusion) = sets::subset(cx, b, a) {
        let statement = r"A e. Fin & B C_ A => ( # ` ( A \ B ) ) = ( ( # ` A ) - ( # ` B ) )";
        return law_for(cx, statement, term, &[inclusion]);
    }
    let one_less = r"A e. Fin & B e. A => ( # ` ( A \ { B } ) ) = ( ( # ` A ) - 1 )";
    let general = r"A e. Fin => ( # ` ( A \ B ) ) = ( ( # ` A ) - ( # ` ( A i^i B ) ) )";
    cx.rewrite(one_less, term).or_else(|| law_for(cx, general, term, &[]))
}

/// Whether a set is written with lists of members and unions alone.
fn is_listed(cx: &Reasoner, set: TermId) -> bool {
    match cx.read(set).parts() {
        ("singleton" | "pair" | "triple", _) => true,
        ("u.", &[a, b]) => is_listed(cx, a) && is_listed(cx, b),
        _ => false,
    }
}

/// A step towards a union that adds one new member at a time.
fn listed_union(cx: &mut Reasoner, union: TermId, a: TermId, b: TermId) -> Option<Fact> {
    let statement = match cx.read(b).parts() {
        ("singleton", &[member]) => {
            let (inside, true) = decide_member(cx, member, a)? else { return None };
            let inclusion = cx.by("A e. B => { A } C_ B", &[inside])?;
            return cx.by("A C_ B => ( B u. A ) = B", &[inclusion]);
        }
        ("u.", _) if is_listed(cx, b) => {
            return cx.rewrite("=> ( A u. ( B u. C ) ) = ( ( A u. B ) u. C )", union);
        }
        ("pair", _) => "=> { A , B } = ( { A } u. { B } )",
        ("triple", _) => "=> { A , B , C } = ( { A , B } u. { C } )",
        _ => return None,
    };
    let parts = cx.rewrite(statement, b)?;
    cx.replace_at(union, &[None, Some(parts)])
}

/// Inclusion and exclusion, solved for the intersection.
fn size_of_listed_intersection(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    let union = law_with(cx, UNION, &[a, b], &[])?;
    let turned = cx.symmetric(union)?;
    let statement = "A e. CC & B e. CC & C e. CC & ( A - B ) = C => ( A - C ) = B";
    let solved = cx.by(statement, &[turned])?;
    cx.symmetric(solved)
}

/// Proves `member e. set` or its negation. The second result says which.
fn decide_member(cx: &mut Reasoner, member: TermId, set: TermId) -> Option<(Fact, bool)> {
    let atom = cx.make("e.", &[member, set])?;
    let negation = cx.make("-.", &[atom])?;
    if let Some(fact) = cx.known(atom).or_else(|| cx.known(negation)) {
        return Some((fact, fact.formula == atom));
    }
    match cx.read(set).parts() {
        ("u.", &[a, b]) => {
            let (first, is_in_first) = decide_member(cx, member, a)?;
            if is_in_first {
                return Some((cx.conclude("A e. B => A e. ( B u. C )", atom, &[first])?, true));
            }
            let (second, is_in_second) = decide_member(cx, member, b)?;
            if is_in_second {
                return Some((cx.conclude("A e. C => A e. ( B u. C )", atom, &[second])?, true));
            }
            let neither = cx.by(r"-. ph & -. ps => -. ( ph \/ ps )", &[first, second])?;
            let cases = cx.rewrite(r"=> ( A e. ( B u. C ) <-> ( A e. B \/ A e. C ) )", atom)?;
            Some((cx.carry_back(neither, false, cases)?, false))
        }
        ("singleton" | "pair" | "triple", members) => {
            let is_inside = members.contains(&member);
            let statements: &[&str] = if is_inside {
                &[
                    "A e. _V => A e. { A }",
                    "A e. _V => A e. { A , B }",
                    "A e. _V => A e. { B , A }",
                    "A e. _V => A e. { A , B , C }",
                    "A e. _V => A e. { B , A , C }",
                    "A e. _V => A e. { B , C , A }",
                ]
            } else {
                &["A =/= B => -. A e. { B }", "A =/= B & A =/= C => -. A e. { B , C }"]
            };
            let goal = if is_inside { atom } else { negation };
            if let Some(fact) = statements.iter().find_map(|it| cx.conclude(it, goal, &[])) {
                return Some((fact, is_inside));
            }
            let union = cx.rewrite("=> { A , B , C } = ( { A , B } u. { C } )", set)?;
            let (fact, truth) = decide_member(cx, member, cx.result(union))?;
            Some((cx.transfer(if truth { atom } else { negation }, fact, union)?, truth))
        }
        _ => numerals::decide(cx, atom),
    }
}

/// `( a i^i b ) = (/)`
pub fn disjoint(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    let goal = cx.build("( A i^i B ) = (/)", &[a, b])?;
    if let Some(fact) = cx.known(goal) {
        return Some(fact);
    }
    match cx.read(b).parts() {
        ("singleton", &[member]) => {
            let (outside, false) = decide_member(cx, member, a)? else { return None };
            cx.conclude("-. B e. A => ( A i^i { B } ) = (/)", goal, &[outside])
        }
        ("...", &[first, _]) => {
            let ("...", &[_, last]) = cx.read(a).parts() else { return None };
            let gap = cx.make("<", &[last, first])?;
            let gap =
                cx.conclude("A e. RR => A < ( A + 1 )", gap, &[]).or_else(|| require(cx, gap))?;
            cx.conclude("K < M => ( ( J ... K ) i^i ( M ... N ) ) = (/)", goal, &[gap])
        }
        _ => cx.conclude(r"=> ( A i^i ( B \ A ) ) = (/)", goal, &[]).or_else(|| {
            // The procedure for sizes would come back to this question.
            cx.with_effort(1, |cx| settle_fully(cx, goal))
        }),
    }
}

/// The size of `{ x e. ( A ... B ) | N || x }`, or of a class of residues in that range.
fn count_multiples(cx: &mut Reasoner, term: TermId, set: TermId) -> Option<Fact> {
    if let Some(fact) = law_for(cx, MULTIPLES, term, &[]) {
        return Some(fact);
    }
    let values = cx.matches("{ x e. ( A ... B ) | N || x }", set)?;
    let member = cx.make("setvar", &[values[3]])?;
    let padded = convert_body(cx, set, &mut |cx, condition| {
        let same = cx.by_with("A e. CC => A = ( A - 0 )", &[member], &[])?;
        cx.replace(condition, &[same])
    })?;
    let first = cx.replace(term, &[padded])?;
    cx.then(first, |cx, it| law_for(cx, MULTIPLES, it, &[]))
}

/// Learns how the sizes among `terms` bound one another.
pub fn learn_bounds(cx: &mut Reasoner, terms: &[TermId]) -> Option<()> {
    let sizes = terms.iter().filter(|&&term| cx.read(term).name == "#");
    let sets: Vec<_> = sizes.map(|&term| cx.operands(term)[1]).collect();
    let mut parts = sets.clone();
    for &set in &sets {
        if let ("i^i", &[a, b]) = cx.read(set).parts() {
            parts.push(cx.make("u.", &[a, b])?);
        }
    }
    for part in parts {
        for &whole in sets.iter().filter(|&&whole| whole != part) {
            let Some(inclusion) = sets::subset(cx, part, whole) else { continue };
            let statement = "A e. Fin & B C_ A => ( # ` B ) <_ ( # ` A )";
            let Some(bound) = cx.by(statement, &[inclusion]) else { continue };
            let parts = cx.rewrite(UNION, cx.sides(bound)[0]);
            let bound = match parts {
                Some(parts) => restate(cx, bound, parts)?,
                None => bound,
            };
            cx.learn(bound);
        }
    }
    Some(())
}
