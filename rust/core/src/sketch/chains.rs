//! The steps of a `have`: for a chain, each link, and what the links say of its ends.

use super::parse::Claim;
use super::steps::{BlockScope, StatedStep, StepWriter};
use super::{SketchFault, StepKind};
use crate::notation::ChainLink;
use crate::term::{Head, Piece, TermId};

/// Two relations that differ, and what they make together.
const MIXED: [(&str, &str, Keeps); 6] = [
    ("<", "<_", Keeps::First),
    ("<_", "<", Keeps::Second),
    ("C.", "C_", Keeps::First),
    ("C_", "C.", Keeps::Second),
    ("e.", "C_", Keeps::First),
    ("e.", "C.", Keeps::First),
];
const EQUALITIES: [&str; 2] = ["=", "<->"];
const INTRANSITIVE: [&str; 3] = ["=/=", "e.", "e/"];

/// Which of two relations holds between the outer terms.
#[derive(Clone, Copy)]
enum Keeps {
    First,
    Second,
}

/// A step that relates two terms.
#[derive(Clone)]
struct Related {
    fact: StatedStep,
    /// The relation, as set.mm spells it.
    name: String,
    /// Whether the first term of the chain is the last operand, as in `A > B`.
    is_reversed: bool,
}

impl StepWriter<'_> {
    pub fn have(&mut self, claim: &Claim, scope: &BlockScope) -> Vec<StatedStep> {
        let links = &claim.chain.links;
        // On one line, `ph <-> ps <-> ch` groups to the left, like any other operator.
        let starts_line = |link: &ChainLink| {
            self.text[..link.at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
        };
        let is_chain = links.first().is_some_and(|first| {
            self.relation_name(first.formula) != "<->" || links[1..].iter().all(starts_line)
        });
        if !is_chain {
            return self.add_claim(StepKind::Have, claim, scope).into_iter().collect();
        }
        let scope = Self::scope_of(claim, scope);
        let mut facts = Vec::new();
        let mut so_far = None;
        for (index, link) in links.iter().enumerate() {
            let start = if index == 0 { claim.chain.bytes.start } else { link.at };
            let next = links.get(index + 1).map(|next| next.at);
            let bytes = start
                ..start + self.text[start..next.unwrap_or(claim.chain.bytes.end)].trim_end().len();
            let formula = self.renamed(&scope, link.formula);
            let Some(fact) = self.add(StepKind::Have, &scope, formula, bytes.clone()) else {
                break;
            };
            // A `using` serves the links of its own line.
            let rest = &self.text[bytes.end..];
            let line_end = bytes.end + rest.find(['\n', '\r']).unwrap_or(rest.len());
            let end = next.map_or(usize::MAX, |next| next.max(line_end));
            self.set_hints(
                &fact,
                claim.hints.iter().filter(|hint| (start..end).contains(&hint.bytes.start)),
            );
            facts.push(fact.clone());

            let link =
                Related { name: self.relation_name(formula), fact, is_reversed: link.is_reversed };
            so_far = match so_far {
                Some(earlier) => self.join(&earlier, &link, &scope, next.is_none()),
                None => Some(link).filter(|_| index == 0),
            };
        }
        facts.extend(so_far.map(|ends| ends.fact));
        facts
    }

    fn relation_name(&self, formula: TermId) -> String {
        let theory = self.notation.theory;
        if let &[_, middle, _] = self.terms.operands(formula) {
            return theory.spell(self.terms, middle);
        }
        let Head::Constructor(label) = self.terms[formula].head else { return String::new() };
        let pieces = theory.grammar.constructor(label).map_or(&[][..], |it| &it.pieces);
        match pieces.get(pieces.len() / 2) {
            Some(&Piece::Constant(symbol)) => theory.database.symbol_name(symbol).to_owned(),
            _ => String::new(),
        }
    }

    /// The two terms of a relation, in the order of the chain.
    fn sides(&self, related: &Related) -> [TermId; 2] {
        let operands = self.terms.operands(related.fact.formula);
        let [first, last] = [operands[0], operands[operands.len() - 1]];
        if related.is_reversed { [last, first] } else { [first, last] }
    }

    /// Adds the step that relates the first term of `first` to the last of `second`.
    fn join(
        &mut self,
        first: &Related,
        second: &Related,
        scope: &BlockScope,
        is_last: bool,
    ) -> Option<Related> {
        let bytes = self.steps[second.fact.step].bytes.clone();
        let kept = match kept(first, second) {
            Some(Keeps::First) => first,
            Some(Keeps::Second) => second,
            None => {
                self.faults
                    .push((bytes, SketchFault::BrokenChain(first.written(), second.written())));
                return None;
            }
        };
        let mut ends = [self.sides(first)[0], self.sides(second)[1]];
        if kept.is_reversed {
            ends.reverse();
        }
        let mut operands = self.terms.operands(kept.fact.formula).to_vec();
        let last = operands.len() - 1;
        [operands[0], operands[last]] = ends;
        let formula = self.terms.rebuilt(kept.fact.formula, &operands);
        let kind = if is_last { StepKind::Ends } else { StepKind::Glue };
        let joined = Related { fact: self.add(kind, scope, formula, bytes)?, ..kept.clone() };

        // If one link is an equation, a single lemma such as `eqbrtrd` joins it to any relation.
        let has_equation = [first, second].iter().any(|it| it.name == "=");
        let [a, b, c] = if kept.name == "<->" { ["ps", "ch", "th"] } else { ["A", "B", "C"] };
        let rule =
            [(first, a, b), (second, b, c), (&joined, a, c)].map(|(related, left, right)| {
                let [left, right] = if related.is_reversed { [right, left] } else { [left, right] };
                let claim = match related.name.as_str() {
                    "<->" => format!("( {left} <-> {right} )"),
                    _ if has_equation && self.terms.operands(related.fact.formula).len() == 3 => {
                        format!("{left} R {right}")
                    }
                    name => format!("{left} {name} {right}"),
                };
                if scope.assumptions.is_some() { format!("( ph -> {claim} )") } else { claim }
            });
        self.justify(&joined.fact, &[&first.fact, &second.fact], &rule);
        Some(joined)
    }
}

impl Related {
    /// The relation as its author would write it.
    fn written(&self) -> String {
        let name = match (self.name.as_str(), self.is_reversed) {
            ("<", true) => ">",
            ("<_", true) => ">=",
            ("<_", false) => "<=",
            ("=/=", _) => "!=",
            (name, _) => name,
        };
        name.to_owned()
    }
}

fn kept(first: &Related, second: &Related) -> Option<Keeps> {
    let names = (first.name.as_str(), second.name.as_str());
    if EQUALITIES.contains(&names.1) {
        Some(Keeps::First)
    } else if EQUALITIES.contains(&names.0) {
        Some(Keeps::Second)
    } else if first.is_reversed != second.is_reversed {
        None
    } else if names.0 == names.1 {
        Some(Keeps::First).filter(|_| !INTRANSITIVE.contains(&names.0))
    } else {
        MIXED.iter().find(|entry| (entry.0, entry.1) == names).map(|entry| entry.2)
    }
}
