//! Writes a function as a mapping `( x e. A |-> B )`, which is what the lemmas of calculus speak of.

use crate::rules::sums::{
    Ranging, convert_body, law_for, law_to, law_with, require_subset, restate, signature_of,
};
use crate::rules::{Fact, Reasoner, substitution};
use crate::term::{Head, TermId};

/// The library's continuous functions.
const CONTINUOUS: &[&str] = &[
    "=> exp e. ( CC -cn-> CC )",
    "=> sin e. ( CC -cn-> CC )",
    "=> cos e. ( CC -cn-> CC )",
    "=> abs e. ( CC -cn-> RR )",
    "=> Re e. ( CC -cn-> RR )",
    "=> Im e. ( CC -cn-> RR )",
    "=> * e. ( CC -cn-> CC )",
    "=> ( log |` RR+ ) e. ( RR+ -cn-> RR )",
    "=> ( sqrt |` ( 0 [,) +oo ) ) e. ( ( 0 [,) +oo ) -cn-> RR )",
];

/// The first symbol of a term's notation, such as `_D` or `dom`. It is empty for a variable.
pub fn symbol<'a>(cx: &Reasoner<'_, 'a>, term: TermId) -> &'a str {
    let Head::Constructor(label) = cx.node(term).head else { return "" };
    let database = &*cx.theory.database;
    database[label].formula.get(1).map_or("", |&first| database.symbol_name(first))
}

/// The operands of `( A middle B )` or of `A middle B`.
pub fn around(cx: &Reasoner, term: TermId, middle: &str) -> Option<[TermId; 2]> {
    let ("operation" | "relation", &[a, own, b]) = cx.read(term).parts() else { return None };
    if symbol(cx, own) == middle { Some([a, b]) } else { None }
}

/// `function e. ( A -cn-> B )`, where that is given or in the library.
pub fn known_continuity(cx: &mut Reasoner, function: TermId) -> Option<Fact> {
    let given = cx.given().into_iter().find(|fact| match cx.read(fact.formula).parts() {
        ("e.", &[own, set]) => own == function && around(cx, set, "-cn->").is_some(),
        _ => false,
    });
    given.or_else(|| CONTINUOUS.iter().find_map(|statement| cx.rewrite(statement, function)))
}

/// `function : A --> B`
fn signature(cx: &mut Reasoner, function: TermId) -> Option<Fact> {
    if let Some(given) = signature_of(cx, function) {
        return Some(given);
    }
    let between_numbers = cx.build("F : CC --> CC", &[function])?;
    cx.in_library(between_numbers).or_else(|| {
        let continuity = known_continuity(cx, function)?;
        cx.by("F e. ( A -cn-> B ) => F : A --> B", &[continuity])
    })
}

/// Learns that a given limit is a number, and that a derivative with a given domain maps to numbers.
pub fn learn_about_functions(cx: &mut Reasoner) {
    for fact in cx.given() {
        let consequence = match cx.read(fact.formula).parts() {
            ("relation", _) => {
                let statements = ["F ~~> A => A e. CC", "F ~~>r A => A e. CC"];
                statements.iter().find_map(|statement| cx.by(statement, &[fact]))
            }
            ("=", &[domain, _]) if symbol(cx, domain) == "dom" => {
                let function = cx.operands(domain)[0];
                let statements = [
                    "=> ( RR _D F ) : dom ( RR _D F ) --> CC",
                    "=> ( CC _D F ) : dom ( CC _D F ) --> CC",
                ];
                let general = statements.iter().find_map(|it| cx.rewrite(it, function));
                general.and_then(|general| restate(cx, general, fact))
            }
            _ => None,
        };
        if let Some(consequence) = consequence {
            cx.learn(consequence);
        }
    }
}

/// `( x e. A |-> B ) : A --> range`
pub fn maps_into(cx: &mut Reasoner, mapping: TermId, range: TermId) -> Option<Fact> {
    let domain = cx.operands(mapping)[1];
    let goal = cx.make("-->", &[mapping, domain, range])?;
    let statement = "( x e. A -> B e. C ) & ( x e. A |-> B ) = ( x e. A |-> B ) \
        => ( x e. A |-> B ) : A --> C";
    law_to(cx, statement, goal, &[])
}

/// The equation between a function and a mapping. That binds `variable`, if one is asked for.
pub fn as_mapping(cx: &mut Reasoner, function: TermId, variable: Option<TermId>) -> Option<Fact> {
    if let ("|->", &[own, ..]) = cx.read(function).parts() {
        return match variable {
            Some(variable) if variable != own => substitution::rename(cx, function, 0, variable),
            _ => cx.reflexive(function),
        };
    } else if let Some(definition) = definition(cx, function) {
        return cx
            .then(definition, |cx, mapping| cx.nested(|cx| as_mapping(cx, mapping, variable)));
    }
    let variable = variable.or_else(|| cx.fresh_setvar(function))?;
    if let Some(combined) = pointwise(cx, function, variable) {
        return Some(combined);
    } else if let Some(parts) = cx.matches("( A X. { B } )", function) {
        let statement = "=> ( A X. { B } ) = ( x e. A |-> B )";
        return cx.by_with(statement, &[parts[0], parts[1], variable], &[]);
    }
    let Some(signature) = signature(cx, function) else {
        let parts = cx.matches("( F |` X )", function)?;
        let whole = as_mapping(cx, parts[0], Some(variable))?;
        let restricted = cx.replace_at(function, &[Some(whole), None])?;
        return cx.then(restricted, restricted_mapping);
    };
    let ("-->", &[_, domain, range]) = cx.read(signature.formula).parts() else { return None };
    let statement = "F : A --> B => F = ( x e. A |-> ( F ` x ) )";
    let by_values = law_with(cx, statement, &[domain, range, function, variable], &[signature])?;
    cx.then(by_values, |cx, mapping| convert_body(cx, mapping, &mut plain_value))
}

/// The given equation between a function and a mapping.
fn definition(cx: &Reasoner, function: TermId) -> Option<Fact> {
    cx.equations_for(function).into_iter().find(|&it| cx.name(cx.result(it)) == "|->")
}

/// ``( ( x e. A |-> C ) |` B ) = ( x e. B |-> C )``
pub fn restricted_mapping(cx: &mut Reasoner, restriction: TermId) -> Option<Fact> {
    law_for(cx, "B C_ A => ( ( x e. A |-> C ) |` B ) = ( x e. B |-> C )", restriction, &[])
}

/// The equation between ``( F ` A )`` and the same without a mapping or a restriction for `F`.
pub fn plain_value(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let operands = cx.operands(term);
    if cx.name(operands[0]) == "|->" {
        let itself = cx.reflexive(operands[0])?;
        return value_by(cx, itself, operands[1]);
    } else if cx.matches("( F |` X )", operands[0]).is_some() {
        return law_for(cx, "A e. B => ( ( F |` B ) ` A ) = ( F ` A )", term, &[]);
    }
    cx.reflexive(term)
}

/// The value of `F` at `argument`, by an equation `F = ( x e. D |-> B )`.
pub fn value_by(cx: &mut Reasoner, definition: Fact, argument: TermId) -> Option<Fact> {
    let (ranging, body) = Ranging::of(cx, cx.result(definition))?;
    let term = cx.make("`", &[cx.sides(definition)[0], argument])?;
    if argument == ranging.member {
        let statement = "x e. A & B e. _V & F = ( x e. A |-> B ) => ( F ` x ) = B";
        return law_for(cx, statement, term, &[definition]);
    }
    let instance = ranging.instance(cx, body, argument)?;
    let statement = "A e. D & C e. _V & F = ( x e. D |-> B ) & ( x = A -> B = C ) => ( F ` A ) = C";
    law_for(cx, statement, term, &[definition, instance])
}

/// The equation between a mapping and one whose body has an operation that the lemmas know.
pub fn with_plainer_body(cx: &mut Reasoner, mapping: TermId) -> Option<Fact> {
    let (_, body) = Ranging::of(cx, mapping)?;
    let statement = match cx.read(body).parts() {
        ("-u", _) => "=> -u A = ( 0 - A )",
        ("/", &[above, _]) if cx.name(above) != "1" => {
            "A e. CC & B e. CC & B =/= 0 => ( A / B ) = ( A x. ( 1 / B ) )"
        }
        ("^", _) => "A e. CC & N e. NN0 => ( A ^ -u N ) = ( 1 / ( A ^ N ) )",
        ("^c", _) => "A e. CC & A =/= 0 & B e. CC => ( A ^c B ) = ( exp ` ( B x. ( log ` A ) ) )",
        ("tan", _) => "A e. CC & ( cos ` A ) =/= 0 => ( tan ` A ) = ( ( sin ` A ) / ( cos ` A ) )",
        ("`", &[function, argument]) => {
            let definition = definition(cx, function)?;
            return convert_body(cx, mapping, &mut |cx, _| value_by(cx, definition, argument));
        }
        _ => return None,
    };
    convert_body(cx, mapping, &mut |cx, body| law_for(cx, statement, body, &[]))
}

/// The mapping for `( F oF R G )`, which combines two functions point by point.
fn pointwise(cx: &mut Reasoner, function: TermId, variable: TermId) -> Option<Fact> {
    let parts = cx.matches("( F oF R G )", function)?;
    let mappings =
        [as_mapping(cx, parts[0], Some(variable))?, as_mapping(cx, parts[1], Some(variable))?];
    let domain = cx.operands(cx.result(mappings[0]))[1];
    let numbers = cx.make("CC", &[])?;
    let inclusion = require_subset(cx, domain, numbers, Some(variable))?;
    let exists = cx.membership(domain, "_V").and_then(|it| cx.condition(it));
    let exists = exists.or_else(|| cx.by("B e. _V & A C_ B => A e. _V", &[inclusion]))?;
    let statement = "( x e. A -> B e. _V ) & ( x e. A -> C e. _V ) & A e. _V \
        & F = ( x e. A |-> B ) & G = ( x e. A |-> C ) => ( F oF R G ) = ( x e. A |-> ( B R C ) )";
    law_for(cx, statement, function, &[exists, mappings[0], mappings[1]])
}
