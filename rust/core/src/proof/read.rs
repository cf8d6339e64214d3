//! Reads the text of proofs, in any form that the kernel decodes.

use smallvec::SmallVec;

use super::{Draft, Justification, LineId, Outline, Proof, ProofError, StepId};
use crate::database::{Database, Kind, LabelId};
use crate::kernel::{self, Op};
use crate::term::{Bound, Context, Head, LemmaId, Theory};

/// Runs `text` as a proof of `theorem` on a stack of values, which `cite` makes from each label and
/// its arguments. A `?` is `unknown`. `None` if the proof is malformed, or if `cite` gives up.
pub(crate) fn fold<T: Copy>(
    database: &Database,
    (theorem, text): (LabelId, &[u8]),
    unknown: Option<T>,
    mut cite: impl FnMut(LabelId, &[T]) -> Option<T>,
) -> Option<T> {
    let mut stack = Vec::new();
    let mut saved = Vec::new();
    let mut run = |op| {
        match op {
            Op::Cite(label) => {
                let base = stack.len().checked_sub(database[label].frame.hypotheses.len())?;
                let value = cite(label, &stack[base..])?;
                stack.truncate(base);
                stack.push(value);
            }
            Op::Save => saved.push(*stack.last()?),
            Op::Recall(n) => stack.push(saved[n]),
            Op::Swap(a, b) => stack.swap(a, b),
            Op::Unknown => stack.push(unknown?),
        }
        Some(())
    };
    let mut whole = true;
    let decoded = kernel::decode(database, theorem, text, |op| {
        whole = whole && run(op).is_some();
        Ok(())
    });
    stack.pop().filter(|_| decoded.is_ok() && whole && stack.is_empty())
}

pub(super) fn stored_text(theory: &Theory, theorem: LemmaId) -> &[u8] {
    theory.database.bytes(theory.database[theory[theorem].label].proof)
}

fn is_logical(theory: &Theory, label: LabelId) -> bool {
    theory.lemma_id(label).is_some() || theory.database[label].kind == Kind::Essential
}

/// The logical steps of a complete proof of `theorem`, shared where the proof reuses them. It is quick,
/// because it builds no term and verifies nothing.
pub(super) fn read_outline(
    theory: &Theory,
    theorem: LemmaId,
    text: &[u8],
) -> Option<(Outline, StepId)> {
    let outline = Outline::default();
    let proof = (theory[theorem].label, text);
    let root = fold(&theory.database, proof, None, |label, arguments: &[Option<StepId>]| {
        // A syntax step leaves `None` on the stack, which the logical steps pass over.
        if !is_logical(theory, label) {
            return Some(None);
        }
        let premises: SmallVec<[StepId; 8]> = arguments.iter().flatten().copied().collect();
        Some(Some(outline.add_ground(label, &premises)))
    })?;
    Some((outline, root?))
}

#[derive(Clone, Copy)]
enum StackValue {
    Term(Bound),
    Line(LineId),
    Unknown,
}

impl Draft {
    /// The stored proof of the context's theorem, with its root. A `?` is a gap, or a work variable.
    pub fn stored(theory: &Theory, context: &mut Context) -> Result<(Self, LineId), ProofError> {
        let verdict = kernel::verify_one(&theory.database, theory[context.theorem].label);
        verdict.map_err(|error| *error.fault)?;
        Self::read(theory, context, stored_text(theory, context.theorem))
    }

    /// The same for any text that the kernel finds no fault in. Syntax theorems are expanded.
    pub fn read(
        theory: &Theory,
        context: &mut Context,
        text: &[u8],
    ) -> Result<(Self, LineId), ProofError> {
        let (mut draft, root) = Self::of_goal(context);
        let proof = (theory[context.theorem].label, text);
        let cite = |label, arguments: &[StackValue]| {
            if is_logical(theory, label) {
                draft.read_line(theory, context, label, arguments).ok().map(StackValue::Line)
            } else {
                draft.read_term(theory, context, label, arguments).map(StackValue::Term)
            }
        };
        let last = fold(&theory.database, proof, Some(StackValue::Unknown), cite);
        match last {
            Some(StackValue::Line(line)) => draft.link(context, root, line).map(|()| (draft, line)),
            Some(StackValue::Unknown) => Ok((draft, root)),
            _ => Err(ProofError::Inconsistent),
        }
    }

    fn read_line(
        &mut self,
        theory: &Theory,
        context: &mut Context,
        label: LabelId,
        arguments: &[StackValue],
    ) -> Result<LineId, ProofError> {
        let line = self.add_unknown(theory, context);
        let mut premises = self.cite(theory, context, line, label)?.into_iter();
        let Justification::Cite { base, .. } = self[line].reason else {
            unreachable!("it was just cited")
        };
        let mut variables = theory.lemma_id(label).into_iter().flat_map(|id| &theory[id].variables);
        for (&hypothesis, &argument) in
            theory.database[label].frame.hypotheses.iter().zip(arguments)
        {
            if theory.database[hypothesis].kind == Kind::Floating {
                if let (Some(&(_, variable)), StackValue::Term(term)) = (variables.next(), argument)
                {
                    self.unify(context, Bound::new(variable, base), term)?;
                }
            } else if let (Some(gap), StackValue::Line(given)) = (premises.next(), argument) {
                self.link(context, gap, given)?;
            }
        }
        Ok(line)
    }

    fn read_term(
        &mut self,
        theory: &Theory,
        context: &mut Context,
        label: LabelId,
        arguments: &[StackValue],
    ) -> Option<Bound> {
        let grammar = &theory.grammar;
        let terms = &mut context.terms;
        if theory.database[label].kind == Kind::Floating {
            return Some(Bound::ground(grammar.rigid(&theory.database, terms, label)));
        }
        // In the syntax axiom's pattern, work variable `i` stands for argument `i`.
        let pattern = match grammar.constructor(label) {
            Some(constructor) => {
                let mut operands = vec![Default::default(); arguments.len()];
                for (number, &at) in (0..).zip(&constructor.proof_order) {
                    operands[at] = grammar.work(terms, constructor.operands[at], number);
                }
                terms.intern(Head::Constructor(label), constructor.key, &operands)
            }
            None => theory.shorthand(label)?.conclusion,
        };
        let mark = self.bindings.mark();
        let base = self.bindings.fresh(arguments.len());
        let mut is_ground = true;
        for (slot, &argument) in (base..).zip(arguments) {
            is_ground &= matches!(argument, StackValue::Term(value) if !terms[value.term].open);
            if let StackValue::Term(value) = argument {
                self.bindings.bind(slot, value);
            }
        }
        if !is_ground {
            return Some(Bound::new(pattern, base));
        }
        let term = self.bindings.canonical(terms, Bound::new(pattern, base), super::MAX_NODES);
        self.bindings.undo(mark);
        term.map(Bound::ground)
    }
}

impl Proof {
    /// The stored proof of the context's theorem, which must be complete.
    pub fn stored(theory: &Theory, context: &mut Context) -> Result<Self, ProofError> {
        let (mut draft, root) = Draft::stored(theory, context)?;
        draft.finish(theory, context, root)
    }
}
