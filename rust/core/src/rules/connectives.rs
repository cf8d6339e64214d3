//! The moves that introduce and eliminate `->`, `/\` and `<->`, and the one that changes the view.

use super::{Choice, Failure, Maker, Move, Rule};
use crate::logic::record::RecordKind;
use crate::logic::{Elimination, Path};
use crate::term::{Formulas, Operator};

pub struct Connectives;

impl Rule for Connectives {
    fn name(&self) -> &'static str {
        "connective"
    }

    fn choices(&self, maker: &mut Maker, out: &mut Vec<Choice>) {
        let syntax = maker.facts.syntax;
        let goal = maker.goal();
        let may_be = |operator: Operator| {
            operator.exists()
                && (maker.is_unknown(goal) || operator.heads(&maker.context.terms, goal))
        };
        if may_be(syntax.implies) {
            out.push(Choice::Intro);
        }
        for (parts, conjunction) in [(2, syntax.and), (3, syntax.and3)] {
            if may_be(conjunction) {
                out.push(Choice::Join(parts));
            }
            if conjunction.exists() {
                out.extend((0..parts).map(|number| Choice::Part { parts, number }));
            }
        }
        if may_be(syntax.implies) {
            out.extend((0..2).map(|number| Choice::Part { parts: 0, number }));
        }
        out.push(Choice::Detach);
    }

    fn apply(&self, maker: &mut Maker, choice: Move) -> Result<(), Failure> {
        let kind = match choice {
            Move::Clause(Choice::Intro) => assume(maker),
            Move::Clause(Choice::Join(count)) => join(maker, count),
            Move::Clause(Choice::Detach) => Some(detach(maker)),
            Move::Clause(Choice::Part { parts, number }) => take_part(maker, parts, number),
            Move::Clause(Choice::Switch) => Some(switch(maker)),
            _ => return Err(Failure::NotItsKind),
        };
        maker.finish(kind)
    }
}

fn assume(maker: &mut Maker) -> Option<RecordKind> {
    let sides = maker.parts(maker.facts.syntax.implies, 2)?;
    maker.need(sides[1]);
    maker.made.needs[0].assumptions.push(sides[0]);
    Some(RecordKind::Intro)
}

fn join(maker: &mut Maker, count: u8) -> Option<RecordKind> {
    let syntax = maker.facts.syntax;
    let conjunction = if count == 2 { syntax.and } else { syntax.and3 };
    for part in maker.parts(conjunction, count)? {
        maker.need(part);
    }
    Some(RecordKind::Join)
}

fn detach(maker: &mut Maker) -> RecordKind {
    let syntax = maker.facts.syntax;
    let goal = maker.goal();
    let antecedent = maker.unknown(syntax.formula);
    let major = syntax.implies.of(&mut maker.context.terms, &[antecedent, goal]);
    maker.need(major);
    maker.need(antecedent);
    RecordKind::Eliminate(Path::of(Elimination::Detach))
}

fn take_part(maker: &mut Maker, parts: u8, number: u8) -> Option<RecordKind> {
    let syntax = maker.facts.syntax;
    let goal = maker.goal();
    let whole = if parts == 0 {
        let mut sides = maker.parts(syntax.implies, 2)?;
        sides.rotate_left(number.into());
        syntax.iff.of(&mut maker.context.terms, &sides)
    } else {
        let mut operands = Formulas::new();
        for place in 0..parts {
            operands.push(if place == number { goal } else { maker.unknown(syntax.formula) });
        }
        let conjunction = if parts == 2 { syntax.and } else { syntax.and3 };
        conjunction.of(&mut maker.context.terms, &operands)
    };
    maker.need(whole);
    Some(RecordKind::Eliminate(Path::of(Elimination::Part(number))))
}

/// Its condition is the same goal in the other view. Assumptions become an antecedent.
fn switch(maker: &mut Maker) -> RecordKind {
    let syntax = maker.facts.syntax;
    let goal = maker.goal();
    let is_sequent = maker.made.poses_sequents;
    maker.made.poses_sequents = !is_sequent;
    let assumptions = maker.context.terms.assumptions(maker.made.list);
    if let Some(antecedent) = syntax.conjoin(&mut maker.context.terms, &assumptions) {
        let implication = syntax.implies.of(&mut maker.context.terms, &[antecedent, goal]);
        maker.need(implication);
        return RecordKind::Implied;
    }
    maker.need(goal);
    if is_sequent { RecordKind::Stated } else { RecordKind::Glue }
}
