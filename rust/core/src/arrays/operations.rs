//! Unifying terms and applying lemmas, for callers who hold terms as tokens.

use crate::Ragged;
use crate::index::Unifier;
use crate::proof::MAX_NODES;
use crate::term::Token;
use crate::term::{Bindings, Bound, Context, Head, LemmaId, TermId, Terms, Theory, TokenError};

/// The most general values for `variables`, some `$f` statements, that make two terms equal.
/// One that stays free is its own value.
pub fn unify(
    theory: &Theory,
    sides: [&[Token]; 2],
    variables: &[Token],
) -> Result<Option<Ragged<Token>>, TokenError> {
    let mut terms = theory.terms.branch();
    let mut bindings = Bindings::default();
    let a = theory.read_any(&mut terms, sides[0])?;
    let b = theory.read_any(&mut terms, sides[1])?;
    let mut pairs = Vec::new();
    for (number, &variable) in (0..=u16::MAX).zip(variables) {
        let (sort, rigid) = theory.read_any(&mut terms, &[variable])?;
        pairs.push((rigid, theory.grammar.work(&mut terms, sort, number)));
    }
    bindings.fresh(pairs.len());
    let [left, right] = [a.1, b.1].map(|term| Bound::new(loosen(&mut terms, term, &pairs), 0));
    if a.0 != b.0 || !bindings.unify(&terms, left, right) {
        return Ok(None);
    }
    for (slot, &(rigid, _)) in (0..).zip(&pairs) {
        if bindings.value(slot).is_none() {
            bindings.bind(slot, Bound::ground(rigid));
        }
    }
    let value = |&(_, work): &(TermId, TermId)| {
        let term = bindings
            .canonical(&mut terms, Bound::new(work, 0), MAX_NODES)
            .ok_or(TokenError::TooLarge)?;
        Ok(terms.tokens(term))
    };
    pairs.iter().map(value).collect::<Result<_, _>>().map(Some)
}

/// `term` with the first variable of each pair replaced by the second.
fn loosen(terms: &mut Terms, term: TermId, pairs: &[(TermId, TermId)]) -> TermId {
    let node = terms[term];
    if let Head::Rigid(_) = node.head {
        return pairs.iter().find(|pair| pair.0 == term).map_or(term, |pair| pair.1);
    }
    let mut operands = terms.operands(term).to_vec();
    for operand in operands.iter_mut() {
        *operand = loosen(terms, *operand, pairs);
    }
    terms.intern(node.head, node.key, &operands)
}

/// The goals that `lemma` leaves when applied to `goal` in a proof of `theorem`, given one term for
/// each of its unconstrained variables. `None` if it does not apply there.
pub fn apply(
    theory: &Theory,
    theorem: LemmaId,
    lemma: LemmaId,
    goal: &[Token],
    values: &[Token],
) -> Result<Option<Ragged<Token>>, TokenError> {
    let mut context = Context::new(theory, theorem);
    let free = &theory[lemma].unconstrained;
    let goal = theory.read_goal(&mut context.terms, goal)?;
    let values = theory.read_tokens(&mut context.terms, free.iter().map(|free| free.1), values)?;
    let values = free.iter().map(|free| free.0).zip(values);
    let subgoals =
        Unifier::default().subgoals(&mut context, &theory[lemma], goal, values, MAX_NODES);
    let subgoals = subgoals.filter(|_| context.may_use(lemma));
    Ok(subgoals
        .map(|subgoals| subgoals.into_iter().map(|term| context.terms.tokens(term)).collect()))
}
