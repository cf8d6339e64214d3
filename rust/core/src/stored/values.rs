//! A stored proof as a lazy value, in which glue has been replaced by what it does.

use smallvec::SmallVec;

use crate::database::{Kind, LabelId};
use crate::kernel::id_type;
use crate::logic::Catalogue;
use crate::logic::catalogue::{Definition, claims_equivalence};
use crate::logic::{Elimination, Path};
use crate::proof::fold;
use crate::term::Syntax;
use crate::term::{Context, Head, LemmaId, TermId, Terms, Theory};

/// How deep values may be forced within one another, and how many there may be.
const MAX_DEPTH: u32 = 3000;
const MAX_VALUES: usize = 2_000_000;

id_type! {
    /// A [`ProofValue`].
    ValueId
}

/// The last of some values, as a cell of [`ProofValues::cells`] counted from one, and their number.
#[derive(Clone, Copy, Default)]
pub struct List(u32, u32);

/// A lemma with values for its variables, as far as it has been taken apart.
#[derive(Clone, Copy)]
pub struct LemmaUse {
    pub lemma: LemmaId,
    /// Where its substitution starts.
    substitution: u32,
    /// The proofs of its hypotheses, and of the antecedents along the path.
    pub premises: List,
    pub path: Path,
    /// What is left of its conclusion. With an antecedent, that is one direction of an equivalence.
    antecedent: Option<TermId>,
    pattern: TermId,
    /// The same by its definition, if it is glue.
    unfolded: Option<ValueId>,
}

#[derive(Clone, Copy)]
pub enum ProofValue<'a> {
    /// This and the next two are not evaluated yet.
    Definition(&'a Definition, List),
    Application(ValueId, ValueId),
    Projection(ValueId, u8),
    Lambda(&'a Definition, List),
    Tuple([Option<ValueId>; 3]),
    Truth,
    /// An assumption or a hypothesis.
    Given(TermId),
    LemmaUse(LemmaUse),
    /// A move on a value whose proof does not show its parts.
    Stuck {
        whole: ValueId,
        by: Elimination,
        minor: Option<ValueId>,
        formula: TermId,
        is_given: bool,
    },
}

pub struct ProofValues<'a> {
    theory: &'a Theory,
    catalogue: &'a Catalogue,
    syntax: &'a Syntax,
    values: Vec<ProofValue<'a>>,
    cells: Vec<(ValueId, u32)>,
    substitutions: Vec<TermId>,
    depth: u32,
}

#[derive(Clone, Copy)]
enum StackItem {
    Term(TermId),
    Proof(ValueId),
}

impl<'a> ProofValues<'a> {
    pub fn new(theory: &'a Theory, catalogue: &'a Catalogue) -> Self {
        let (values, cells, substitutions) = Default::default();
        Self { theory, catalogue, syntax: &theory.syntax, values, cells, substitutions, depth: 0 }
    }

    /// The value of a complete proof of the context's theorem. Nothing is verified.
    pub fn read(&mut self, context: &mut Context, text: &[u8]) -> Option<ValueId> {
        let theory = self.theory;
        let proof = (self.theory[context.theorem].label, text);
        let cite = |label, arguments: &[StackItem]| self.cite(context, label, arguments);
        match fold(&theory.database, proof, None, cite)? {
            StackItem::Proof(value) => Some(value),
            StackItem::Term(_) => None,
        }
    }

    fn cite(
        &mut self,
        context: &mut Context,
        label: LabelId,
        arguments: &[StackItem],
    ) -> Option<StackItem> {
        let theory = self.theory;
        let terms = &mut context.terms;
        let mut values = SmallVec::<[TermId; 16]>::new();
        let mut premises = List::default();
        for &argument in arguments {
            match argument {
                StackItem::Term(term) => values.push(term),
                StackItem::Proof(value) => premises = self.push(premises, value),
            }
        }
        let term = if let Some(id) = theory.lemma_id(label) {
            let lemma = &theory[id];
            let substitution = self.substitutions.len() as u32;
            if values.len() != lemma.variables.len() || id >= context.theorem {
                return None;
            }
            let definition = self.catalogue.definition(id);
            let unfolded = definition.map(|it| self.add(ProofValue::Definition(it, premises)));
            if unfolded.is_some() && !claims_equivalence(self.syntax, terms, lemma.conclusion) {
                return unfolded.map(StackItem::Proof);
            }
            self.substitutions.extend(values);
            let path = Path::default();
            let antecedent = None;
            let pattern = lemma.conclusion;
            let used =
                LemmaUse { lemma: id, substitution, premises, path, antecedent, pattern, unfolded };
            return Some(StackItem::Proof(self.add(ProofValue::LemmaUse(used))));
        } else if theory.database[label].kind == Kind::Essential {
            let stated = context.hypotheses.iter().find(|stated| stated.0 == label.into())?;
            return Some(StackItem::Proof(self.add(ProofValue::Given(stated.1))));
        } else if theory.database[label].kind == Kind::Floating {
            theory.grammar.rigid(&theory.database, terms, label)
        } else if let Some(constructor) = theory.grammar.constructor(label) {
            if values.len() != constructor.operands.len() {
                return None;
            }
            let mut operands = values.clone();
            for (&at, value) in constructor.proof_order.iter().zip(values) {
                operands[at] = value;
            }
            terms.intern(Head::Constructor(label), constructor.key, &operands)
        } else {
            let shorthand =
                theory.shorthand(label).filter(|it| it.variables.len() == values.len())?;
            terms.instantiate(shorthand.conclusion, &values)
        };
        // Nothing deeper than this could be walked safely, and no search would meet it.
        (terms[term].size < 5000).then_some(StackItem::Term(term))
    }

    pub fn add(&mut self, value: ProofValue<'a>) -> ValueId {
        self.values.push(value);
        ValueId::new(self.values.len() - 1)
    }

    fn push(&mut self, list: List, value: ValueId) -> List {
        self.cells.push((value, list.0));
        List(self.cells.len() as u32, list.1 + 1)
    }

    pub fn member(&self, List(last, count): List, number: usize) -> Option<ValueId> {
        let back = (count as usize).checked_sub(number + 1)?;
        let cell = (0..back).fold(last, |cell, _| self.cells[cell as usize - 1].1);
        Some(self.cells[cell as usize - 1].0)
    }

    pub fn substitution(&self, used: LemmaUse) -> &[TermId] {
        &self.substitutions[used.substitution as usize..][..self.theory[used.lemma].variables.len()]
    }

    /// The antecedent and the consequent that the lemma itself still shows.
    pub fn implication(&self, terms: &Terms, used: LemmaUse) -> Option<[TermId; 2]> {
        let direction = used.antecedent.map(|antecedent| [antecedent, used.pattern]);
        direction.or_else(|| self.syntax.implies.sides(terms, used.pattern))
    }

    pub fn shows_conjunction(&self, terms: &Terms, used: LemmaUse) -> bool {
        used.antecedent.is_none() && self.syntax.is_conjunction(terms, used.pattern)
    }

    /// What a forced value proves, unless it is built by introduction.
    pub fn formula(&self, terms: &mut Terms, value: ProofValue) -> Option<TermId> {
        match value {
            ProofValue::Given(formula) | ProofValue::Stuck { formula, .. } => Some(formula),
            ProofValue::LemmaUse(used) if used.antecedent.is_none() => {
                Some(terms.instantiate(used.pattern, self.substitution(used)))
            }
            _ => None,
        }
    }

    /// Evaluates a value as far as its outermost step. `None` if the proof is malformed or too long.
    pub fn force(&mut self, terms: &mut Terms, id: ValueId) -> Option<ProofValue<'a>> {
        if self.depth >= MAX_DEPTH || self.values.len() >= MAX_VALUES {
            return None;
        }
        self.depth += 1;
        let forced = match self.values[id.index()] {
            ProofValue::Definition(definition, known) => self.evaluate(terms, definition, known),
            ProofValue::Application(major, minor) => self.apply(terms, major, minor),
            ProofValue::Projection(whole, number) => self.project(terms, whole, number),
            value => Some(value),
        };
        self.depth -= 1;
        self.values[id.index()] = forced?;
        forced
    }

    fn evaluate(
        &mut self,
        terms: &mut Terms,
        definition: &'a Definition,
        known: List,
    ) -> Option<ProofValue<'a>> {
        let mut delay = |part: &'a Definition| match part {
            &Definition::Variable(number) => self.member(known, number),
            _ => Some(self.add(ProofValue::Definition(part, known))),
        };
        match definition {
            Definition::Variable(_) => {
                let value = delay(definition)?;
                self.force(terms, value)
            }
            Definition::Lambda(body) => Some(ProofValue::Lambda(body, known)),
            Definition::Tuple(parts) => {
                Some(ProofValue::Tuple(std::array::from_fn(|at| delay(parts.get(at)?))))
            }
            Definition::Apply(major, minor) => {
                let major = delay(major)?;
                let minor = delay(minor)?;
                self.apply(terms, major, minor)
            }
            Definition::Part(whole, number) => {
                let whole = delay(whole)?;
                self.project(terms, whole, *number)
            }
            Definition::Truth => Some(ProofValue::Truth),
        }
    }

    fn apply(
        &mut self,
        terms: &mut Terms,
        major: ValueId,
        minor: ValueId,
    ) -> Option<ProofValue<'a>> {
        let value = self.force(terms, major)?;
        if let ProofValue::Lambda(body, known) = value {
            let known = self.push(known, minor);
            return self.evaluate(terms, body, known);
        } else if let ProofValue::LemmaUse(used) = value
            && let Some([_, pattern]) = self.implication(terms, used)
        {
            let premises = self.push(used.premises, minor);
            let path = used.path.then(Elimination::Detach)?;
            let unfolded = used.unfolded.map(|it| self.add(ProofValue::Application(it, minor)));
            return Some(ProofValue::LemmaUse(LemmaUse {
                premises,
                path,
                antecedent: None,
                pattern,
                unfolded,
                ..used
            }));
        }
        let whole = self.formula(terms, value)?;
        let [_, formula] = self.syntax.implies.sides(terms, whole)?;
        Some(ProofValue::Stuck {
            whole: major,
            by: Elimination::Detach,
            minor: Some(minor),
            formula,
            is_given: value.is_given(),
        })
    }

    fn project(&mut self, terms: &mut Terms, whole: ValueId, number: u8) -> Option<ProofValue<'a>> {
        let value = self.force(terms, whole)?;
        let at = usize::from(number);
        match value {
            ProofValue::Tuple(parts) => return self.force(terms, parts[at]?),
            ProofValue::LemmaUse(used) if !matches!(terms[used.pattern].head, Head::Work(..)) => {
                if let Some(unfolded) = used.unfolded {
                    return self.project(terms, unfolded, number);
                }
                let (antecedent, pattern) = match self.syntax.iff.sides(terms, used.pattern) {
                    Some(sides) => (Some(*sides.get(at)?), sides[1 - at]),
                    None => (None, *terms.operands(used.pattern).get(at)?),
                };
                let path = used.path.then(Elimination::Part(number))?;
                return Some(ProofValue::LemmaUse(LemmaUse { path, antecedent, pattern, ..used }));
            }
            _ => {}
        }
        let formula = self.formula(terms, value)?;
        let formula = self.syntax.part(terms, formula, number)?;
        Some(ProofValue::Stuck {
            whole,
            by: Elimination::Part(number),
            minor: None,
            formula,
            is_given: value.is_given(),
        })
    }
}

impl ProofValue<'_> {
    /// Whether it is an assumption or a hypothesis, or comes from one by eliminations alone.
    pub fn is_given(self) -> bool {
        matches!(self, Self::Given(_) | Self::Stuck { is_given: true, .. })
    }
}
