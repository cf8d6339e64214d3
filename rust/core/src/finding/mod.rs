//! Finds lemmas by their statements, as `docs/finding.md` describes.
//!
//! `pattern` lists the lemmas that hold a pattern, and `goal` those that may help to prove a
//! formula. Both read a lemma as the clause view does, as conditions and a conclusion, so that its
//! closed form, its inference and its deduction are found alike. Each gives every lemma that fits a
//! score in nats. The caller adds what it knows of the lemmas themselves, and sorts them.

mod goal;
mod pattern;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::database::{Diagnostic, Kind, LabelId, Position, Source};
use crate::logic::{Catalogue, Form};
use crate::notation::{Notation, Roles};
use crate::term::{Context, Head, Lemma, LemmaId, SyntaxFault, TermId, Terms, Theory};
use crate::workspace::{Restrictor, Workspace};

/// A lemma, and how well it fits a query.
pub type Scored = (LabelId, f32);

/// A summary of the syntax axioms in some terms: each sets one bit, which it may share with others.
type Summary = u128;

self_cell::self_cell!(
    /// The notation at the end of a database, together with all that it borrows.
    struct OwnedNotation {
        owner: (Arc<Theory>, Roles),
        #[covariant]
        dependent: Notation,
    }
);

pub struct Finder {
    workspace: Workspace,
    notation: OwnedNotation,
    catalogue: Option<Arc<Catalogue>>,
    /// By lemma: the syntax in its hypotheses and its conclusion.
    summaries: Vec<Summary>,
    /// By syntax axiom: the lemmas whose conclusion holds it.
    mentions: FxHashMap<LabelId, Vec<LabelId>>,
    /// By syntax axiom: how surprising it is in a conclusion, in nats.
    rarities: Vec<f32>,
}

impl Finder {
    pub fn new(workspace: Workspace) -> Self {
        let theory = Arc::clone(workspace.loaded_theory());
        let mut mentions = FxHashMap::<LabelId, Vec<LabelId>>::default();
        let mut summaries = Vec::new();
        for lemma in theory.lemmas().iter() {
            let formulas = lemma.hypotheses.iter().chain([&lemma.conclusion]);
            summaries.push(summary(&theory.terms, formulas.copied()));
            theory.terms.walk(lemma.conclusion, &mut |_, node| {
                if let Head::Constructor(syntax) = node.head {
                    let lemmas = mentions.entry(syntax).or_default();
                    if lemmas.last() != Some(&lemma.label) {
                        lemmas.push(lemma.label);
                    }
                }
            });
        }
        let mut rarities = vec![0.0; theory.database.statement_count()];
        for (syntax, lemmas) in &mentions {
            rarities[syntax.index()] = (summaries.len() as f32 / lemmas.len() as f32).ln();
        }
        let roles = Roles::new(&theory);
        let notation = OwnedNotation::new((theory, roles), |(theory, roles)| {
            Notation::new(theory, roles, Position::End)
        });
        let catalogue = workspace.theory.syntax.has_connectives().then(|| workspace.catalogue());
        Self { workspace, notation, catalogue, summaries, mentions, rarities }
    }

    pub fn theory(&self) -> &Theory {
        self.workspace.loaded_theory()
    }

    /// The lemmas whose conclusion holds the syntax axiom `syntax`, in file order.
    pub fn mentioning(&self, syntax: LabelId) -> &[LabelId] {
        self.mentions.get(&syntax).map_or(&[], Vec::as_slice)
    }

    /// By statement: how many stored proofs cite it.
    pub fn uses(&self) -> Vec<u32> {
        let database = &*self.theory().database;
        let mut counts = vec![0; database.statement_count()];
        for (theorem, _) in database.statements() {
            for cited in self.workspace.dependencies().of(theorem) {
                counts[cited.index()] += 1;
            }
        }
        counts
    }

    /// By statement: the earliest that says the same, in whatever form.
    pub fn families(&self) -> Vec<LabelId> {
        let theory = self.theory();
        let mut families: Vec<_> = theory.database.statements().map(|(label, _)| label).collect();
        let mut earliest = FxHashMap::default();
        for (id, lemma) in self.lemmas() {
            // Two lemmas that conclude conjunctions may agree in one part and not in another.
            let forms = self.forms(id).filter(|form| !form.is_flipped);
            let mut key: Vec<u64> = forms.map(|form| form.key).collect();
            if key.is_empty() {
                key.push(lemma.key);
            }
            families[lemma.label.index()] = *earliest.entry(key).or_insert(lemma.label);
        }
        families
    }

    /// The lemmas that a proof of `theorem` may use, or else one of a new theorem at the end.
    pub fn usable(
        &self,
        restrictor: &Restrictor,
        theorem: Option<LemmaId>,
    ) -> Result<Vec<LabelId>, Diagnostic<SyntaxFault>> {
        let workspace = match theorem {
            Some(_) => self.workspace.clone(),
            None => self.workspace.with(Position::End, self.placeholder())?,
        };
        let theorem = theorem.or(workspace.new_theorem()).expect("an overlay has a new theorem");
        let mut context = Context::new(&workspace.theory, theorem);
        restrictor.restrict(&workspace, &mut context);
        let earlier = self.lemmas().take(theorem.index());
        Ok(earlier.filter(|&(id, _)| context.may_use(id)).map(|(_, lemma)| lemma.label).collect())
    }

    /// This theorem only marks the end. Its names hold the file's size, so that no label clashes.
    fn placeholder(&self) -> Source {
        let database = &*self.theory().database;
        let grammar = &self.theory().grammar;
        let label = format!("place{}", database.sources()[0].text.len());
        let typecode = database.symbol_name(grammar.typecode(grammar.formula));
        let text = format!(
            "${{ $v {label}.v $. {label}.f $f {typecode} {label}.v $. {label} $p |- {label}.v $= ? $. $}}"
        );
        Source::new("<place>".into(), text.into())
    }

    /// The hypotheses and then the conclusion of a lemma, in ordinary notation.
    pub fn print(&self, id: LemmaId) -> Vec<String> {
        let Context { mut terms, hypotheses, goal, .. } = Context::new(self.theory(), id);
        let formulas = hypotheses.iter().map(|hypothesis| hypothesis.1).chain([goal]);
        formulas
            .map(|formula| self.notation.borrow_dependent().print(&mut terms, formula))
            .collect()
    }

    /// Each syntax axiom, with the first axiom or definition after it that holds it.
    pub fn syntax(&self) -> Vec<(LabelId, Option<LabelId>)> {
        let theory = self.theory();
        let is_axiom = |label: &LabelId| theory.database[*label].kind == Kind::Axiom;
        let definition = |syntax| self.mentioning(syntax).iter().copied().find(is_axiom);
        theory.grammar.constructors().map(|(syntax, _)| (syntax, definition(syntax))).collect()
    }

    /// Calls `read` with the notation at `theorem`, or else at the end.
    fn with_notation<T>(&self, theorem: Option<LabelId>, read: impl FnOnce(&Notation) -> T) -> T {
        let Some(theorem) = theorem else { return read(self.notation.borrow_dependent()) };
        let (theory, roles) = self.notation.borrow_owner();
        read(&Notation::new(theory, roles, Position::Instead(theorem)))
    }

    fn lemmas(&self) -> impl Iterator<Item = (LemmaId, &Lemma)> {
        (0..).map(LemmaId).zip(self.theory().lemmas().iter())
    }

    /// The ways to read a lemma as a clause. Propositional glue has none.
    fn forms(&self, id: LemmaId) -> impl Iterator<Item = &Form> {
        let catalogue = self.catalogue.as_deref().into_iter();
        catalogue.flat_map(move |catalogue| catalogue.forms_of(id).map(|form| &catalogue[form]))
    }

    /// What `formula` assumes, and what it then claims.
    fn split(&self, terms: &Terms, formula: TermId) -> (Vec<TermId>, TermId) {
        let mut assumptions = Vec::new();
        let mut claim = formula;
        if self.catalogue.is_some() {
            while let Some([antecedent, rest]) = self.theory().syntax.implies.sides(terms, claim) {
                assumptions.extend(self.theory().syntax.leaves(terms, antecedent));
                claim = rest;
            }
        }
        (assumptions, claim)
    }
}

fn summary(terms: &Terms, formulas: impl IntoIterator<Item = TermId>) -> Summary {
    let mut bits = 0;
    for formula in formulas {
        terms.walk(formula, &mut |_, node| {
            if matches!(node.head, Head::Constructor(_)) {
                bits |= 1 << (node.key % Summary::BITS);
            }
        });
    }
    bits
}

/// The logarithm of the number of nodes in `term`, which is zero for a variable.
fn log_size(terms: &Terms, term: TermId) -> f32 {
    f32::from(terms[term].size).ln()
}
