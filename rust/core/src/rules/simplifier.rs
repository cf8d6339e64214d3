//! Unfolds definitions where they are applied, and reduces what is built only to be taken apart.

use super::reasoner::Question;
use super::{Fact, Reasoner, Rule, definitions, equality, library, quantifiers};
use crate::term::TermId;

/// By the name of a term, the laws that reduce it although they may make it larger. The database's
/// other equations are found by their [role](crate::logic::Catalogue::roles).
const REDUCTIONS: &[(&str, &str)] = &[
    ("`", "F = ( x e. A |-> B ) & x e. A & B e. V => ( F ` x ) = B"),
    ("`", "A e. B => ( ( F |` B ) ` A ) = ( F ` A )"),
    ("`", "G : B --> C & A e. B => ( ( F o. G ) ` A ) = ( F ` ( G ` A ) )"),
    ("`", "A e. B & G Fn B => ( ( F o. G ) ` A ) = ( F ` ( G ` A ) )"),
    ("`", "B e. V & C e. A => ( ( A X. { B } ) ` C ) = B"),
    ("`", "X e. A & F Fn A & G Fn A & A e. V => ( ( F oF R G ) ` X ) = ( ( F ` X ) R ( G ` X ) )"),
    ("`", "A e. V & B e. W => ( 1st ` <. A , B >. ) = A"),
    ("`", "A e. V & B e. W => ( 2nd ` <. A , B >. ) = B"),
    ("`", "=> ( F ` <. A , B >. ) = ( A F B )"),
    (
        "operation",
        r"F = ( x e. C , y e. D |-> R ) & ( ( x = A /\ y = B ) -> R = S ) & A e. C & B e. D & S e. V
            => ( A F B ) = S",
    ),
    ("[_", "A e. V & ( x = A -> B = C ) => [_ A / x ]_ B = C"),
    ("[.", "A e. V & ( x = A -> ( ph <-> ps ) ) => ( [. A / x ]. ph <-> ps )"),
    ("", "B C_ A => ( ( x e. A |-> C ) |` B ) = ( x e. B |-> C )"),
    (
        "",
        "F = ( x e. A |-> R ) & G = ( y e. B |-> S ) & ( y = R -> S = T ) & ( x e. A -> R e. B )
            => ( G o. F ) = ( x e. A |-> T )",
    ),
];

pub struct Simplifier;

impl Rule for Simplifier {
    fn name(&self) -> &'static str {
        "simplifier"
    }

    fn simpler(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        if cx.operands(term).is_empty() || cx.is_number(term) {
            return None;
        }
        reduce(cx, term).or_else(|| with_definition(cx, term)).or_else(|| by_library(cx, term))
    }
}

/// The conversion that simplifies a term throughout, also under binders.
pub fn simplify(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    if cx.node(term).size <= 2 {
        return None;
    }
    cx.remembering(Question::named("simplified"), term, |cx| {
        let inside = cx.on_operands(term, &mut |cx, _, operand| simplify(cx, operand));
        let on_top = |cx: &mut Reasoner, term| {
            let step = cx.simpler(term)?;
            cx.in_turn(term, |_, _| Some(step), simplify)
        };
        cx.in_turn(term, |_, _| inside, on_top).filter(|&it| cx.result(it) != term)
    })
}

fn reduce(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let name = cx.read(term).name;
    let own = match name {
        "`" => definitions::unfold(cx, term),
        "if" => choose(cx, term),
        _ => None,
    };
    let mut laws = REDUCTIONS.iter().filter(|entry| entry.0 == name);
    own.or_else(|| laws.find_map(|(_, law)| cx.rewrite_inferring(law, term)))
}

/// `if ( ph , A , B )`, where the condition or its negation holds.
fn choose(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let condition = cx.operands(term)[0];
    let denial = cx.make("-.", &[condition])?;
    // The greater or the smaller of two numbers is seldom decided, and arithmetic knows of it.
    let is_extreme = cx.operands(term)[1..].iter().all(|it| cx.operands(condition).contains(it));
    let cases =
        [(condition, "ph => if ( ph , A , B ) = A"), (denial, "-. ph => if ( ph , A , B ) = B")];
    cases.into_iter().find_map(|(formula, law)| {
        let fact = cx.condition(formula).or_else(|| equality::by_equalities(cx, formula));
        let fact = if fact.is_some() || is_extreme { fact } else { by_numbers(cx, formula) }?;
        cx.rewrite_by(law, term, &[fact])
    })
}

fn by_numbers(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    if cx.is_aside || !cx.is_arithmetic(formula) {
        return None;
    }
    cx.is_aside = true;
    let fact = cx.with_share(4, |cx| cx.with_effort(1, |cx| cx.settle(formula)));
    cx.is_aside = false;
    fact
}

/// Reduces a term once a mapping is written for one of its operands, with new bound variables where
/// the old ones occur in the other operands.
fn with_definition(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let operands = cx.operands(term);
    let is_mapping = |cx: &Reasoner, term| matches!(cx.name(term), "|->" | "mpo");
    for (place, &operand) in operands.iter().enumerate() {
        let given = cx.equations_for(operand).into_iter().find(|&it| is_mapping(cx, cx.result(it)));
        let definition = given.filter(|_| !is_mapping(cx, operand));
        let mapping = definition.map_or(operand, |it| cx.result(it));
        if !is_mapping(cx, mapping) || !matches!(cx.read(term).name, "`" | "operation" | "") {
            continue;
        }
        let others = operands.iter().enumerate().filter(|&(at, _)| at != place);
        let in_others = others.fold(0, |all, (_, &it)| all | cx.node(it).rigid);
        let has_clash = cx.node(mapping).rigid & in_others != 0;
        let rename = |cx: &mut Reasoner, it| {
            if has_clash { quantifiers::freshen(cx, it, in_others) } else { None }
        };
        let Some(equation) = cx.in_turn(operand, |_, _| definition, rename) else { continue };
        let mut by_place = vec![None; operands.len()];
        by_place[place] = Some(equation);
        let spelt_out = cx.replace_at(term, &by_place)?;
        if let Some(reduced) = cx.then(spelt_out, reduce) {
            return Some(reduced);
        }
    }
    None
}

/// By an equation of the database that makes the term smaller.
fn by_library(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    if !cx.settings.context.simplifies_by_library
        || cx.is_formula(term)
        || cx.name(term) == "setvar"
    {
        return None;
    }
    let unknown = cx.theory.grammar.work(&mut cx.context.terms, cx.theory.syntax.class?, 0);
    let question = cx.make("=", &[term, unknown])?;
    for schema in library::clauses_for(cx, &cx.facts.catalogue.roles().shrinking, question) {
        if let Some(values) = cx.matching(&schema, &schema.conclusion.operands()[0], term)
            && let Some(fact) = cx.apply_inferring(&schema, values, &mut Reasoner::condition)
        {
            return Some(fact);
        }
    }
    None
}
