//! Ground terms outside their arena: as text, and as tokens.
//!
//! A token names a syntax axiom or a `$f` statement, and a term is its tokens in
//! pre-order. Arities make that self-delimiting, so several terms can follow each other.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::sequent::SequentPart;
use super::{Head, Piece, Sort, TermId, Terms, Theory};
use crate::database::{Kind, LabelId};
use crate::kernel::id_type;

id_type! {
    /// One node of a ground term. The highest numbers are marks, which belong to no statement.
    Token
}

impl Token {
    /// Stands for the value of a variable that has none yet. It is -1 as an `i32`.
    pub const UNCONSTRAINED: Self = Self(u32::MAX);
    /// Stands for the variable whose value a network is asked for.
    pub const TARGET: Self = Self(u32::MAX - 4);

    /// The token of a syntax axiom or of a `$f` statement.
    #[inline]
    pub fn of(label: LabelId) -> Self {
        Self(label.0)
    }

    /// The statement that it names, unless it is a mark.
    #[inline]
    pub fn label(self) -> Option<LabelId> {
        (self < Self::TARGET).then_some(LabelId(self.0))
    }
}

impl Head {
    /// Its token, unless it is a work variable.
    #[inline]
    pub fn token(self) -> Option<Token> {
        match self {
            Self::Constructor(label) | Self::Rigid(label) => Some(Token::of(label)),
            Self::Sequent(part) => Some(part.token()),
            Self::Work(..) => None,
        }
    }
}

/// The deepest nesting of a formula that is read.
pub const MAX_DEPTH: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TokenError {
    #[error("token {0} is neither a syntax axiom nor a $f statement")]
    NotAToken(u32),
    #[error("`{label}` stands where a {needed} is needed")]
    WrongSort { label: String, needed: String },
    #[error("the tokens end inside a term")]
    Unfinished,
    #[error("there are tokens after the last term")]
    Surplus,
    #[error("the term is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("the result is too large")]
    TooLarge,
}

impl Terms {
    /// Appends the tokens of a ground term.
    pub fn write_tokens(&self, term: TermId, tokens: &mut Vec<Token>) {
        self.walk(term, &mut |_, node| tokens.extend(node.head.token()));
    }

    pub fn tokens(&self, term: TermId) -> Box<[Token]> {
        let mut tokens = Vec::with_capacity(self[term].size.into());
        self.write_tokens(term, &mut tokens);
        tokens.into()
    }
}

/// Writes the tokens of many ground terms of one arena, and copies those of a subterm that it has
/// met before. A subgoal is made mostly of parts of its goal.
#[derive(Default)]
pub struct Speller {
    tokens: Vec<Token>,
    places: FxHashMap<TermId, (usize, usize)>,
}

impl Speller {
    pub fn tokens(&mut self, terms: &Terms, term: TermId) -> &[Token] {
        let (start, end) = self.places.get(&term).copied().unwrap_or_else(|| self.add(terms, term));
        &self.tokens[start..end]
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.tokens.len() * 4 + self.places.len() * 24
    }

    fn add(&mut self, terms: &Terms, term: TermId) -> (usize, usize) {
        let start = self.tokens.len();
        self.tokens.extend(terms[term].head.token());
        for &operand in terms.operands(term) {
            match self.places.get(&operand) {
                Some(&(start, end)) => self.tokens.extend_from_within(start..end),
                None => _ = self.add(terms, operand),
            }
        }
        let place = (start, self.tokens.len());
        self.places.insert(term, place);
        place
    }
}

impl Theory {
    /// Reads one term of each of `sorts`, which must use up `tokens`.
    pub fn read_tokens(
        &self,
        terms: &mut Terms,
        sorts: impl IntoIterator<Item = Sort>,
        mut tokens: &[Token],
    ) -> Result<SmallVec<[TermId; 6]>, TokenError> {
        let read = sorts.into_iter().map(|sort| self.read_term(terms, sort, &mut tokens, 0));
        let read = read.collect::<Result<_, _>>()?;
        if tokens.is_empty() { Ok(read) } else { Err(TokenError::Surplus) }
    }

    /// Reads a term of the sort that `|-` statements have, or a sequent.
    pub fn read_goal(&self, terms: &mut Terms, tokens: &[Token]) -> Result<TermId, TokenError> {
        let Some(rest) = tokens.strip_prefix(&[SequentPart::Sequent.token()]) else {
            return Ok(self.read_tokens(terms, [self.grammar.formula], tokens)?[0]);
        };
        let count = rest.iter().take_while(|&&token| token == SequentPart::Assume.token()).count();
        let sorts = std::iter::repeat_n(self.grammar.formula, count + 1);
        let formulas = self.read_tokens(terms, sorts, rest.get(count + 1..).unwrap_or_default())?;
        let none = terms.no_assumptions();
        let assumptions =
            formulas[..count].iter().fold(none, |list, &next| terms.assume(list, next));
        Ok(terms.sequent(assumptions, formulas[count]))
    }

    /// Reads one term of any sort.
    pub fn read_any(
        &self,
        terms: &mut Terms,
        tokens: &[Token],
    ) -> Result<(Sort, TermId), TokenError> {
        let sort = self.token_sort(*tokens.first().ok_or(TokenError::Unfinished)?)?;
        Ok((sort, self.read_tokens(terms, [sort], tokens)?[0]))
    }

    pub fn sort_of(&self, terms: &Terms, term: TermId) -> Sort {
        match terms[term].head {
            Head::Work(sort, _) => sort,
            head => {
                let sort = head.token().and_then(|token| self.token_sort(token).ok());
                sort.unwrap_or(self.grammar.formula)
            }
        }
    }

    /// The sort of the terms that start with `token`.
    pub fn token_sort(&self, token: Token) -> Result<Sort, TokenError> {
        let database = &*self.database;
        let label = token.label().ok_or(TokenError::NotAToken(token.0))?;
        if let Some(constructor) = self.grammar.constructor(label) {
            Ok(constructor.sort)
        } else if label.index() < database.statement_count()
            && database[label].kind == Kind::Floating
        {
            Ok(self.grammar.variable_sort(database, label))
        } else {
            Err(TokenError::NotAToken(token.0))
        }
    }

    fn read_term(
        &self,
        terms: &mut Terms,
        sort: Sort,
        tokens: &mut &[Token],
        depth: usize,
    ) -> Result<TermId, TokenError> {
        let database = &*self.database;
        let &token = tokens.split_off_first().ok_or(TokenError::Unfinished)?;
        let label = token.label().ok_or(TokenError::NotAToken(token.0))?;
        let constructor = self.grammar.constructor(label);
        if depth > MAX_DEPTH {
            return Err(TokenError::TooDeep);
        } else if constructor.map_or_else(|| self.token_sort(token), |known| Ok(known.sort))?
            != sort
        {
            let needed = database.symbol_name(self.grammar.typecode(sort)).to_owned();
            return Err(TokenError::WrongSort { label: database.label(label).to_owned(), needed });
        }
        let Some(constructor) = constructor else {
            return Ok(self.grammar.rigid(database, terms, label));
        };
        let mut operands = SmallVec::<[TermId; 6]>::new();
        for &sort in &constructor.operands {
            operands.push(self.read_term(terms, sort, tokens, depth + 1)?);
        }
        Ok(terms.intern(Head::Constructor(label), constructor.key, &operands))
    }

    /// A term as Metamath text, without a typecode. Work variables are numbered from one.
    pub fn spell(&self, terms: &Terms, term: TermId) -> String {
        self.spell_with(terms, term, &mut |sort, number| {
            format!("{}{}", self.work_prefix(sort), number + 1)
        })
    }

    /// The same, where `work` names each work variable.
    pub fn spell_with(
        &self,
        terms: &Terms,
        term: TermId,
        work: &mut impl FnMut(Sort, u16) -> String,
    ) -> String {
        let mut text = String::new();
        self.write_text(terms, term, work, &mut text);
        text.pop();
        text
    }

    /// How worksheets start the name of a work variable: `&W` for `wff`, and so on.
    pub fn work_prefix(&self, sort: Sort) -> String {
        format!("&{}", self.database.symbol_name(self.grammar.typecode(sort))[..1].to_uppercase())
    }

    fn write_text(
        &self,
        terms: &Terms,
        term: TermId,
        work: &mut impl FnMut(Sort, u16) -> String,
        text: &mut String,
    ) {
        let database = &*self.database;
        if let Some([assumptions, formula]) = terms.as_sequent(term) {
            for (number, assumption) in terms.assumptions(assumptions).into_iter().enumerate() {
                text.push_str(if number > 0 { "& " } else { "" });
                self.write_text(terms, assumption, work, text);
            }
            text.push_str("=> ");
            return self.write_text(terms, formula, work, text);
        }
        match terms[term].head {
            Head::Rigid(floating) => {
                text.extend([database.symbol_name(database[floating].formula[1]), " "])
            }
            Head::Work(sort, number) => text.extend([&work(sort, number), " "]),
            Head::Sequent(_) => {}
            Head::Constructor(label) => {
                let mut operands = terms.operands(term).iter();
                for &piece in self.grammar.constructor(label).iter().flat_map(|c| &c.pieces) {
                    if let Piece::Constant(symbol) = piece {
                        text.extend([database.symbol_name(symbol), " "]);
                    } else if let Some(&operand) = operands.next() {
                        self.write_text(terms, operand, work, text);
                    }
                }
            }
        }
    }
}
