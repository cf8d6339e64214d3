//! Parses assertions into lemmas.

use super::grammar::signature;
use super::parser::{Parser, TypedSymbols};
use super::{Grammar, LeftOut, Lemma, Sort, SyntaxFault, TermId, Terms};
use crate::database::{Database, Diagnostic, Kind, LabelId, Symbol};
use crate::hash;

/// What some assertions were parsed into, in an arena of their own.
#[derive(Default)]
pub(super) struct Parsed {
    pub terms: Terms,
    /// The `|-` assertions and the syntax theorems.
    pub lemmas: Vec<Lemma>,
    pub left_out: Vec<LeftOut>,
}

pub(super) fn read_lemmas(
    database: &Database,
    grammar: &Grammar,
    parser: &Parser,
    labels: &[LabelId],
) -> Parsed {
    let mut parsed = Parsed::default();
    for &label in labels {
        let kind = database[label].kind;
        let typecode = database[label].formula[0];
        let mut read = |sort| read_lemma(database, grammar, parser, &mut parsed.terms, label, sort);
        if typecode == grammar.provable {
            match read(grammar.formula) {
                Ok(lemma) => parsed.lemmas.push(lemma),
                Err(cause) => parsed.left_out.push(LeftOut { label, cause }),
            }
        } else if let (Kind::Theorem, Some(sort)) = (kind, grammar.sort(typecode)) {
            parsed.lemmas.extend(read(sort).ok().filter(|lemma| lemma.hypotheses.is_empty()));
        }
    }
    parsed
}

pub(super) fn read_lemma(
    database: &Database,
    grammar: &Grammar,
    parser: &Parser,
    terms: &mut Terms,
    label: LabelId,
    sort: Sort,
) -> Result<Lemma, Diagnostic<SyntaxFault>> {
    let refuse = |at: LabelId, cause| {
        database.diagnose(database[at].label, SyntaxFault::UnusableGrammar(cause))
    };
    let frame = &database[label].frame;
    let (floating, essential): (Vec<LabelId>, Vec<LabelId>) =
        frame.hypotheses.iter().partition(|&&h| database[h].kind == Kind::Floating);
    if floating.len() > usize::from(u16::MAX) {
        return Err(refuse(label, "this statement has more than 65,535 variables"));
    }
    if let Some(&odd) = essential.iter().find(|&&h| database[h].formula[0] != grammar.provable) {
        return Err(refuse(odd, "this hypothesis does not start with `|-`"));
    }
    let known: Vec<(Symbol, Sort, TermId)> = (0..)
        .zip(&floating)
        .map(|(i, &f)| {
            let sort = grammar.variable_sort(database, f);
            (database[f].formula[1], sort, grammar.work(terms, sort, i))
        })
        .collect();
    let number = |symbol| known.iter().position(|entry| entry.0 == symbol);
    let mut parse = |of: LabelId, sort| {
        let symbols = &database[of].formula[1..];
        let variable = |at: usize| {
            let number = Some(symbols[at]).filter(|symbol| symbol.is_variable()).and_then(number);
            number.map(|i| (known[i].1, known[i].2))
        };
        parser
            .parse(database, grammar, terms, TypedSymbols { sort, symbols }, label, variable)
            .map_err(|fault| match fault {
                SyntaxFault::Unparsable { at, .. } => {
                    database.diagnose(database.symbol_span(of, at + 1), fault)
                }
                _ => database.diagnose(database[of].label, fault),
            })
    };
    let pair = |&(a, b): &(Symbol, Symbol)| Some((number(a)? as u16, number(b)? as u16));
    let hypotheses = essential.iter().map(|&h| parse(h, grammar.formula));
    let numbered =
        (0..).zip(&known).filter(|(_, entry)| !database[label].formula.contains(&entry.0));
    Ok(Lemma {
        label,
        hypotheses: hypotheses.collect::<Result<_, _>>()?,
        conclusion: parse(label, sort)?,
        unconstrained: numbered.map(|(number, entry)| (number, entry.1)).collect(),
        variables: floating.iter().zip(&known).map(|(&f, entry)| (f, entry.2)).collect(),
        disjoint: frame.disjoint.iter().filter_map(pair).collect(),
        key: hash::text(&signature(database, label)),
    })
}
