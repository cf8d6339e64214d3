//! Says in the words of logic what a formula about sets means, and pushes negations inwards.

use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// What it is to be a member, by the name of the set. Notation without a name tries all of those.
const MEMBERSHIPS: &[(&str, &str)] = &[
    ("u.", r"=> ( A e. ( B u. C ) <-> ( A e. B \/ A e. C ) )"),
    ("i^i", r"=> ( A e. ( B i^i C ) <-> ( A e. B /\ A e. C ) )"),
    (r"\", r"=> ( A e. ( B \ C ) <-> ( A e. B /\ -. A e. C ) )"),
    ("singleton", "A e. V => ( A e. { B } <-> A = B )"),
    ("pair", r"A e. V => ( A e. { B , C } <-> ( A = B \/ A = C ) )"),
    ("triple", r"A e. V => ( A e. { B , C , D } <-> ( A = B \/ A = C \/ A = D ) )"),
    ("rab", r"=> ( x e. { x e. B | ph } <-> ( x e. B /\ ph ) )"),
    ("rab", r"( x = A -> ( ph <-> ps ) ) => ( A e. { x e. B | ph } <-> ( A e. B /\ ps ) )"),
    ("abstraction", "=> ( x e. { x | ph } <-> ph )"),
    ("abstraction", "A e. V & ( x = A -> ( ph <-> ps ) ) => ( A e. { x | ph } <-> ps )"),
    ("U_", "=> ( A e. U_ x e. B C <-> E. x e. B A e. C )"),
    ("|^|_", "A e. V => ( A e. |^|_ x e. B C <-> A. x e. B A e. C )"),
    ("X.", r"=> ( <. A , B >. e. ( C X. D ) <-> ( A e. C /\ B e. D ) )"),
    ("X.", "=> ( A e. ( B X. C ) <-> E. x e. B E. y e. C A = <. x , y >. )"),
    ("(,)", r"M e. RR* & N e. RR* => ( A e. ( M (,) N ) <-> ( A e. RR /\ M < A /\ A < N ) )"),
    ("[,]", r"M e. RR & N e. RR => ( A e. ( M [,] N ) <-> ( A e. RR /\ M <_ A /\ A <_ N ) )"),
    ("[,)", r"M e. RR & N e. RR* => ( A e. ( M [,) N ) <-> ( A e. RR /\ M <_ A /\ A < N ) )"),
    ("(,]", r"M e. RR* & N e. RR => ( A e. ( M (,] N ) <-> ( A e. RR /\ M < A /\ A <_ N ) )"),
    ("", "=> ( A e. U. B <-> E. x e. B A e. x )"),
    ("", "A e. V => ( A e. |^| B <-> A. x e. B A e. x )"),
    ("", "A e. V => ( A e. ~P B <-> A C_ B )"),
    ("", "F = ( x e. B |-> C ) & A e. V => ( A e. ran F <-> E. x e. B A = C )"),
    ("", "F : B --> C & F Fn B => ( A e. ran F <-> E. x e. B ( F ` x ) = A )"),
    ("", "F Fn B => ( A e. ran F <-> E. x e. B ( F ` x ) = A )"),
    ("", "F : B --> D & F Fn B => ( A e. ( `' F \" C ) <-> ( A e. B /\\ ( F ` A ) e. C ) )"),
    ("", "F Fn B => ( A e. ( `' F \" C ) <-> ( A e. B /\\ ( F ` A ) e. C ) )"),
    ("", "F : B --> D & F Fn B & C C_ B => ( A e. ( F \" C ) <-> E. x e. C ( F ` x ) = A )"),
    (
        "",
        "F = ( y e. B |-> D ) & F Fn B & C C_ B => ( A e. ( F \" C ) <-> E. x e. C ( F ` x ) = A )",
    ),
    ("", "F Fn B & C C_ B => ( A e. ( F \" C ) <-> E. x e. C ( F ` x ) = A )"),
    ("", "A e. V => ( A e. ( F \" C ) <-> E. x e. C x F A )"),
];

/// What other formulas mean, by their names.
const MEANINGS: &[(&str, &str)] = &[
    ("C_", "=> ( A C_ B <-> A. x e. A x e. B )"),
    ("=/=", "=> ( A =/= (/) <-> E. x x e. A )"),
    ("e/", "=> ( A e/ B <-> -. A e. B )"),
    ("or3", r"=> ( ( ph \/ ps \/ ch ) <-> ( ( ph \/ ps ) \/ ch ) )"),
    ("relation", "A e. V & B e. W => ( A `' R B <-> B R A )"),
    (
        "relation",
        r"R = { <. x , y >. | ph } & ( ( x = A /\ y = B ) -> ( ph <-> ps ) ) & A e. V & B e. W
            => ( A R B <-> ps )",
    ),
    ("-->", "F = ( x e. A |-> C ) => ( F : A --> B <-> A. x e. A C e. B )"),
    (
        "",
        r"=> ( F : A -1-1-> B <-> ( F : A --> B /\ A. x e. A A. y e. A ( ( F ` x ) = ( F ` y ) -> x = y ) ) )",
    ),
    ("", r"=> ( F : A -onto-> B <-> ( F : A --> B /\ A. y e. B E. x e. A y = ( F ` x ) ) )"),
    ("", r"=> ( F : A -1-1-onto-> B <-> ( F : A -1-1-> B /\ F : A -onto-> B ) )"),
];

/// By the name of the formula that is negated.
const NEGATIONS: &[(&str, &str)] = &[
    ("-.", "-. -. ph => ph"),
    ("=/=", "-. A =/= B => A = B"),
    ("or", r"-. ( ph \/ ps ) => ( -. ph /\ -. ps )"),
    ("and", r"-. ( ph /\ ps ) => ( -. ph \/ -. ps )"),
    ("and3", r"-. ( ph /\ ps /\ ch ) => ( -. ph \/ -. ps \/ -. ch )"),
    ("->", r"-. ( ph -> ps ) => ( ph /\ -. ps )"),
    ("<->", r"-. ( ph <-> ps ) => ( ( ph /\ -. ps ) \/ ( ps /\ -. ph ) )"),
    ("A.", "-. A. x e. A ph => E. x e. A -. ph"),
    ("E.", "-. E. x e. A ph => A. x e. A -. ph"),
    ("all", "-. A. x ph => E. x -. ph"),
    ("some", "-. E. x ph => A. x -. ph"),
];

/// The conversion that says what a formula means.
pub fn unfold(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    match cx.read(formula).parts() {
        ("e.", &[_, set]) => unfold_membership(cx, formula).or_else(|| {
            let definition =
                cx.equations_for(set).into_iter().find(|&it| is_built(cx, cx.result(it)))?;
            let spelt_out = cx.replace_at(formula, &[None, Some(definition)])?;
            cx.then(spelt_out, unfold_membership)
        }),
        (name, _) => by_first(cx, MEANINGS, name, formula),
    }
}

fn unfold_membership(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    let &[member, set] = &cx.operands(formula)[..] else { return None };
    if !is_built(cx, set) {
        return None;
    }
    let name = cx.read(set).name;
    by_first(cx, MEMBERSHIPS, name, formula).or_else(|| {
        let renamed = crate::rules::quantifiers::without_clash(cx, set, member)?;
        let replaced = cx.replace_at(formula, &[None, Some(renamed)])?;
        cx.then(replaced, |cx, formula| by_first(cx, MEMBERSHIPS, name, formula))
    })
}

fn by_first(cx: &mut Reasoner, laws: &[(&str, &str)], name: &str, formula: TermId) -> Option<Fact> {
    let mut own = laws.iter().filter(|entry| entry.0 == name);
    own.find_map(|(_, law)| cx.rewrite_inferring(law, formula))
}

/// Whether a class is built from others by notation whose members may be spelt out.
pub fn is_built(cx: &Reasoner, set: TermId) -> bool {
    let name = cx.read(set).name;
    cx.node(set).size > 1 && MEMBERSHIPS.iter().any(|entry| entry.0 == name)
}

/// The conversion that says of two sets that they have the same members.
pub fn extensionality(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    let ("=", &[a, b]) = cx.read(formula).parts() else { return None };
    let is_set = |side: TermId| is_built(cx, side) || cx.name(side) == "(/)";
    if !is_set(a) && !is_set(b) {
        return None;
    }
    let without_members = cx.rewrite_inferring("=> ( A = (/) <-> A. x -. x e. A )", formula);
    without_members
        .or_else(|| cx.rewrite_inferring("=> ( A = B <-> A. x ( x e. A <-> x e. B ) )", formula))
}

/// A fact in plainer words, if there are any.
pub fn plainer(cx: &mut Reasoner, fact: Fact) -> Option<Fact> {
    let ("-.", &[inner]) = cx.read(fact.formula).parts() else {
        let is_empty = cx.name(fact.formula) == "=" && cx.name(cx.result(fact)) == "(/)";
        let meaning =
            if is_empty { extensionality(cx, fact.formula) } else { unfold(cx, fact.formula) };
        return cx.across(fact, meaning?);
    };
    let name = cx.name(inner);
    if let Some((_, law)) = NEGATIONS.iter().find(|entry| entry.0 == name) {
        return cx.by(law, &[fact]);
    }
    let meaning = unfold(cx, inner).or_else(|| extensionality(cx, inner))?;
    cx.by("-. ph & ( ph <-> ps ) => -. ps", &[fact, meaning])
}
