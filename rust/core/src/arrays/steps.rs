//! Ground proof steps and viable lemmas, with their terms as tokens.

use crate::Ragged;
use crate::database::LabelId;
use crate::index::{Index, Viable};
use crate::proof::{Draft, ProofError};
use crate::term::Token;
use crate::term::{Context, LemmaId, Speller, TermId, Terms, Theory, TokenError};

/// The tokens of a lemma's variables, one term after another.
pub fn write_substitution(
    terms: &Terms,
    values: impl IntoIterator<Item = Option<TermId>>,
) -> Vec<Token> {
    let mut tokens = Vec::new();
    for value in values {
        match value {
            Some(term) => terms.write_tokens(term, &mut tokens),
            None => tokens.push(Token::UNCONSTRAINED),
        }
    }
    tokens
}

/// The same as a new row of `rows`. It is quicker where the same values come again and again.
pub fn spell_substitution(
    speller: &mut Speller,
    terms: &Terms,
    values: &[Option<TermId>],
    rows: &mut Ragged<Token>,
) {
    rows.push_with(|tokens| {
        for value in values {
            match *value {
                Some(term) => tokens.extend_from_slice(speller.tokens(terms, term)),
                None => tokens.push(Token::UNCONSTRAINED),
            }
        }
    });
}

/// The distinct logical steps of one proof, each after its premises.
#[derive(Default)]
pub struct StepArrays {
    pub labels: Vec<LabelId>,
    pub goals: Ragged<Token>,
    pub substitutions: Ragged<Token>,
    pub premises: Ragged<u32>,
}

impl StepArrays {
    /// The stored proof of `theorem`, or else `text`, a proof of it that the kernel has accepted.
    pub fn of(theory: &Theory, theorem: LemmaId, text: Option<&str>) -> Result<Self, ProofError> {
        let mut context = Context::new(theory, theorem);
        let (mut draft, root) = match text {
            Some(text) => Draft::read(theory, &mut context, text.as_bytes())?,
            None => Draft::stored(theory, &mut context)?,
        };
        let mut out = Self::default();
        for step in draft.finish(theory, &mut context, root)?.steps {
            out.labels.push(step.label());
            out.goals.push(context.terms.tokens(step.conclusion));
            out.substitutions
                .push(write_substitution(&context.terms, step.substitution.into_iter().map(Some)));
            out.premises.push(step.premises.into_iter().map(|premise| premise as u32));
        }
        Ok(out)
    }
}

/// The viable lemmas for a batch of goals.
#[derive(Default)]
pub struct Viability {
    /// By goal.
    pub theorems: Ragged<LabelId>,
    /// By entry of `theorems`.
    pub substitutions: Ragged<Token>,
}

impl Viability {
    /// Each goal comes with the theorem in whose proof it stands. An error comes with its goal's number.
    pub fn of<'a>(
        theory: &Theory,
        index: &Index,
        goals: impl Iterator<Item = (LemmaId, &'a [Token])>,
    ) -> Result<Self, (usize, TokenError)> {
        let (mut out, mut current) = (Self::default(), None::<(Context, Speller)>);
        let mut viable = Viable::default();
        for (number, (theorem, tokens)) in goals.enumerate() {
            current.take_if(|(context, _)| context.theorem != theorem);
            let (context, speller) =
                current.get_or_insert_with(|| (Context::new(theory, theorem), Speller::default()));
            let goal =
                theory.read_goal(&mut context.terms, tokens).map_err(|error| (number, error))?;
            viable.find(theory, index, context, goal);
            out.theorems.push(viable.lemmas.iter().map(|lemma| index.labels[lemma.index()]));
            for values in viable.substitutions.rows() {
                spell_substitution(speller, &context.terms, values, &mut out.substitutions);
            }
        }
        Ok(out)
    }
}
