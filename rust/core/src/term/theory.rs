//! A database's assertions as patterns, parsed once and shared by every search.

use std::ops::Index;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::conventions::MATHBOX;
use super::lemmas::{read_lemma, read_lemmas};
use super::parser::{Parser, TypedSymbols};
use super::{Context, Grammar, LeftOut, Sort, Syntax, SyntaxFault, TermId, Terms};
use crate::database::{Database, Diagnostic, Fault, Kind, LabelId, Layered, Position, Source};
use crate::hash;
use crate::kernel::id_type;

/// How many assertions one thread parses at a time.
const PART: usize = 2048;

id_type! {
    /// An assertion of typecode `|-`. Ids follow file order.
    LemmaId
}

/// An assertion whose `i`-th mandatory variable is work variable `i`.
#[derive(Default)]
pub struct Lemma {
    pub label: LabelId,
    pub conclusion: TermId,
    /// The `$e` hypotheses.
    pub hypotheses: Box<[TermId]>,
    /// Each variable's `$f` statement and work variable.
    pub variables: Box<[(LabelId, TermId)]>,
    /// The number and sort of each variable that the conclusion does not hold.
    pub unconstrained: Box<[(u32, Sort)]>,
    /// The `$d` pairs, by variable number.
    pub disjoint: Box<[(u16, u16)]>,
    /// A hash of the statement that ignores labels and the names of variables.
    pub key: u64,
}

impl Lemma {
    /// A lemma that exists only to group some goals, which are its hypotheses. They share
    /// `variables` work variables.
    pub fn grouping(
        theory: &Theory,
        context: &Context,
        goals: &[TermId],
        variables: usize,
    ) -> Self {
        Self {
            label: theory[context.theorem].label,
            conclusion: context.goal,
            hypotheses: goals.into(),
            variables: vec![Default::default(); variables].into(),
            ..Self::default()
        }
    }
}

pub struct Theory {
    pub database: Arc<Database>,
    pub grammar: Grammar,
    /// The patterns. Only those of an overlay are private terms.
    pub terms: Terms,
    pub syntax: Arc<Syntax>,
    lemmas: Layered<Lemma>,
    /// Syntax theorems such as `weq`, which are not part of the grammar.
    shorthands: Layered<Lemma>,
    /// By label.
    lemma_ids: Layered<Option<LemmaId>>,
    /// In file order.
    left_out: Layered<LeftOut>,
    /// Lemmas and syntax axioms by the hash of their signatures. Several lemmas may say the same,
    /// and these are in file order.
    by_key: Arc<FxHashMap<u64, SmallVec<[LemmaId; 2]>>>,
    constructors: Arc<FxHashMap<u32, LabelId>>,
    mathbox: Option<LabelId>,
    parser: Parser,
}

impl Theory {
    /// Parses every assertion. One that has no parse tree, or more than one, is left out.
    pub fn new(database: Arc<Database>) -> Result<Self, Diagnostic<SyntaxFault>> {
        let mut left_out = Vec::new();
        let grammar = Grammar::read(&database, &mut left_out)?;
        let parser = Parser::new(&grammar);
        let mut terms = Terms::default();
        let mut lemmas = Vec::new();
        let mut shorthands = Vec::new();
        let mut lemma_ids = vec![None; database.statement_count()];
        let assertions = database.statements().filter(|(_, statement)| !statement.is_hypothesis());
        let labels: Vec<_> = assertions.map(|(label, _)| label).collect();
        let read = |labels| read_lemmas(&database, &grammar, &parser, labels);
        for part in labels.par_chunks(PART).map(read).collect::<Vec<_>>() {
            let ids = terms.absorb(&part.terms);
            left_out.extend(part.left_out);
            for mut lemma in part.lemmas {
                let variables = lemma.variables.iter_mut().map(|variable| &mut variable.1);
                for term in variables.chain(&mut lemma.hypotheses).chain([&mut lemma.conclusion]) {
                    *term = ids[term.index()];
                }
                if database[lemma.label].formula[0] == grammar.provable {
                    lemma_ids[lemma.label.index()] = Some(LemmaId::new(lemmas.len()));
                    lemmas.push(lemma);
                } else {
                    shorthands.push(lemma);
                }
            }
        }
        left_out.sort_by_key(|entry| entry.label);

        let constructors: FxHashMap<_, _> =
            grammar.constructors().map(|(label, constructor)| (constructor.key, label)).collect();
        let syntax = Arc::new(Syntax::new(&database, &grammar, &constructors));
        let mut by_key = FxHashMap::<u64, SmallVec<_>>::default();
        by_key.reserve(lemmas.len());
        for (number, lemma) in lemmas.iter().enumerate() {
            by_key.entry(lemma.key).or_default().push(LemmaId::new(number));
        }
        Ok(Self {
            mathbox: database.lookup(MATHBOX),
            terms: terms.freeze(),
            database,
            grammar,
            syntax,
            constructors: Arc::new(constructors),
            by_key: Arc::new(by_key),
            lemmas: lemmas.into(),
            shorthands: shorthands.into(),
            lemma_ids: lemma_ids.into(),
            left_out: left_out.into(),
            parser,
        })
    }

    /// The theory of [`Database::overlay`], where `source` states one new theorem, which becomes
    /// the last lemma. Nothing else is parsed again.
    pub fn overlay(
        &self,
        position: Position,
        source: Source,
    ) -> Result<Self, Diagnostic<SyntaxFault>> {
        let database = self.database.overlay(position, source).map_err(Diagnostic::widen)?;
        let frozen = LabelId::new(database.frozen_count());
        let own = (frozen.0..database.statement_count() as u32).map(LabelId);
        let is_theorem = |label: LabelId| {
            database[label].kind == Kind::Theorem
                && database[label].formula[0] == self.grammar.provable
        };
        let theorem = own.clone().find(|&label| !database[label].is_hypothesis());
        let theorem =
            theorem.filter(|&label| is_theorem(label) && own.clone().next_back() == Some(label));
        let theorem = theorem.ok_or_else(|| Diagnostic::nowhere(SyntaxFault::NotOneTheorem))?;

        let grammar = self.grammar.under(&database)?;
        let parser = Parser::new(&grammar);
        let mut terms = self.terms.branch();
        let mut lemmas = before(&self.lemmas, |lemma| lemma.label < frozen);
        let mut lemma_ids = self.lemma_ids.prefix(frozen.index());
        for label in own {
            lemma_ids.push((label == theorem).then(|| LemmaId::new(lemmas.len())));
        }
        lemmas.push(read_lemma(
            &database,
            &grammar,
            &parser,
            &mut terms,
            theorem,
            grammar.formula,
        )?);
        Ok(Self {
            database: Arc::new(database),
            grammar,
            terms,
            syntax: Arc::clone(&self.syntax),
            constructors: Arc::clone(&self.constructors),
            lemmas,
            shorthands: before(&self.shorthands, |lemma| lemma.label < frozen),
            lemma_ids,
            left_out: before(&self.left_out, |entry| entry.label < frozen),
            by_key: Arc::clone(&self.by_key),
            mathbox: self.mathbox.filter(|&mathbox| mathbox < frozen),
            parser,
        })
    }

    pub fn lemmas(&self) -> &Layered<Lemma> {
        &self.lemmas
    }

    /// The assertions that the grammar cannot use, in file order.
    pub fn left_out(&self) -> &[LeftOut] {
        self.left_out.inherited()
    }

    /// Why the grammar cannot use `label`, if it cannot.
    pub fn why_left_out(&self, label: LabelId) -> Option<&Diagnostic<SyntaxFault>> {
        let found = self.left_out().binary_search_by_key(&label, |entry| entry.label);
        found.ok().map(|at| &self.left_out()[at].cause)
    }

    #[inline]
    pub fn lemma_id(&self, label: LabelId) -> Option<LemmaId> {
        self.lemma_ids.get(label.index()).copied().flatten()
    }

    /// The syntax theorem with this label.
    pub fn shorthand(&self, label: LabelId) -> Option<&Lemma> {
        self.shorthands.iter().find(|lemma| lemma.label == label)
    }

    /// The syntax theorems that a new proof of `theorem` should use: none from a mathbox.
    pub fn shorthands_for(&self, theorem: LabelId) -> impl Iterator<Item = &Lemma> {
        let end = self.mathbox.map_or(theorem, |mathbox| mathbox.min(theorem));
        self.shorthands.iter().take_while(move |lemma| lemma.label < end)
    }

    /// The antecedent and consequent of `term`, if it is an implication.
    #[inline]
    pub fn implication(&self, terms: &Terms, term: TermId) -> Option<(TermId, TermId)> {
        let [antecedent, consequent] = self.syntax.implies.sides(terms, term)?;
        Some((antecedent, consequent))
    }

    /// Parses a formula, given without its typecode, with the notation and variables of `theorem`.
    pub fn parse(
        &self,
        terms: &mut Terms,
        theorem: LabelId,
        text: &str,
    ) -> Result<TermId, SyntaxFault> {
        let words: Vec<_> = text.split_whitespace().collect();
        self.parse_words(terms, theorem, &words, |_, _| None).map_err(|(_, fault)| fault)
    }

    /// The same, where `work` gives the term for each word that is a work variable. A fault comes
    /// with the number of the word that it concerns.
    pub fn parse_words(
        &self,
        terms: &mut Terms,
        theorem: LabelId,
        words: &[&str],
        mut work: impl FnMut(&mut Terms, &str) -> Option<(Sort, TermId)>,
    ) -> Result<TermId, (usize, SyntaxFault)> {
        let database = &*self.database;
        let grammar = &self.grammar;
        let mut symbols = Vec::new();
        let mut variables = Vec::new();
        for (at, &word) in words.iter().enumerate() {
            let (symbol, variable) = match database.symbol(word) {
                Some(symbol) if symbol.is_variable() => {
                    let mut active = database.active_floating(theorem);
                    let floating = active.find(|&label| database[label].formula[1] == symbol);
                    let floating =
                        floating.ok_or_else(|| (at, Fault::Untyped(word.into()).into()))?;
                    (
                        symbol,
                        Some((
                            grammar.variable_sort(database, floating),
                            grammar.rigid(database, terms, floating),
                        )),
                    )
                }
                Some(symbol) => (symbol, None),
                None => {
                    let variable = work(terms, word)
                        .ok_or_else(|| (at, Fault::UndeclaredSymbol(word.into()).into()))?;
                    (grammar.typecode(variable.0), Some(variable))
                }
            };
            symbols.push(symbol);
            variables.push(variable);
        }
        let parsed = self.parser.parse(
            database,
            grammar,
            terms,
            TypedSymbols { sort: grammar.formula, symbols: &symbols },
            theorem,
            |at| variables[at],
        );
        parsed.map_err(|fault| match fault {
            SyntaxFault::Unparsable { sort, at, .. } => (
                at,
                SyntaxFault::Unparsable { sort, at, found: words.get(at).map(|&word| word.into()) },
            ),
            _ => (0, fault),
        })
    }

    /// The lemmas with this [`signature`](super::grammar::signature) that `context` may use, in
    /// file order.
    fn find_all(&self, context: &Context, signature: &str) -> impl Iterator<Item = LemmaId> {
        let twins = self.by_key.get(&hash::text(signature)).into_iter().flatten().copied();
        twins.filter(|&lemma| context.may_use(lemma))
    }

    /// The first lemma with this signature and no `$d` condition that `context` may use.
    pub fn find(&self, context: &Context, signature: &str) -> Option<LemmaId> {
        self.find_all(context, signature).find(|&lemma| self[lemma].disjoint.is_empty())
    }

    /// The same, or else the first such lemma that has `$d` conditions.
    pub fn find_with_disjoint(&self, context: &Context, signature: &str) -> Option<LemmaId> {
        self.find(context, signature).or_else(|| self.find_all(context, signature).next())
    }

    /// The syntax axiom with this signature.
    pub fn find_constructor(&self, signature: &str) -> Option<LabelId> {
        let found = self.constructors.get(&(hash::text(signature) as u32)).copied();
        found.filter(|&label| self.grammar.constructor(label).is_some())
    }

    /// The statement that opens the contributors' own sections.
    pub fn mathbox(&self) -> Option<LabelId> {
        self.mathbox
    }
}

/// The first entries of `list`, for as long as they are `earlier`.
fn before<T>(list: &Layered<T>, earlier: impl Fn(&T) -> bool) -> Layered<T> {
    list.prefix(list.inherited().partition_point(earlier))
}

impl Index<LemmaId> for Theory {
    type Output = Lemma;

    #[inline]
    fn index(&self, id: LemmaId) -> &Lemma {
        &self.lemmas[id.index()]
    }
}
