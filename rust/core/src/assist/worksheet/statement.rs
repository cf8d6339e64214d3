//! Lays a worksheet's theorem over the database.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::unify::UnifiedSteps;
use super::{Checked, Word, Worksheet, WorksheetFaults, WorksheetStep, work_prefix};
use crate::database::{Database, Kind, LabelId, Position, Source};
use crate::kernel;
use crate::term::{LemmaId, PROVABLE};
use crate::workspace::Workspace;

/// A Metamath statement, with the part of the worksheet that is to blame if it is refused.
type BlamedStatement = (String, Word);

impl Worksheet {
    /// A workspace that holds the worksheet's theorem, and that theorem.
    pub(super) fn state(self: &Arc<Self>, workspace: &Workspace) -> Checked<(Workspace, LemmaId)> {
        let database = &*workspace.theory.database;
        let known =
            self.theorem.as_ref().and_then(|name| Some((database.lookup(self.word(name))?, name)));
        match known {
            Some((label, name)) => self.state_known(workspace, label, name),
            None => self.state_new(workspace),
        }
    }

    /// The worksheet's `$d` lines are checked, but they count only for a theorem without a proof.
    /// Later proofs may cite a proved theorem, so it never gains a `$d` condition.
    fn state_known(
        &self,
        workspace: &Workspace,
        label: LabelId,
        name: &Word,
    ) -> Checked<(Workspace, LemmaId)> {
        let theory = &*workspace.theory;
        let database = &*workspace.theory.database;
        if let Some(cause) = theory.why_left_out(label) {
            return Err(cause.clone().widen());
        }
        let theorem = theory.lemma_id(label).filter(|_| database[label].kind == Kind::Theorem);
        let theorem = theorem
            .ok_or_else(|| self.error(name, "this is not a theorem that starts with `|-`"))?;
        if self.disjoint.is_empty() {
            return Ok((workspace.clone(), theorem));
        }
        let mut statements = self.disjoint_statements(database)?;
        let formula = database.spell(&database[label].formula);
        statements.push((format!("{} $p {formula} $= ? $.", self.word(name)), name.clone()));
        let restated = self.lay_over(workspace, Position::Instead(label), &statements)?;
        Ok(if kernel::is_open(database, label) { restated } else { (workspace.clone(), theorem) })
    }

    fn state_new(self: &Arc<Self>, workspace: &Workspace) -> Checked<(Workspace, LemmaId)> {
        let database = &*workspace.theory.database;
        let position = self.position(database)?;
        let name = match &self.theorem {
            Some(name) => self.word(name).to_owned(),
            None => free_label(
                database,
                &FxHashSet::default(),
                ["worksheet".to_owned()].into_iter().chain((2..).map(|n| format!("worksheet{n}"))),
            ),
        };
        let name_at = self.theorem.clone().unwrap_or(self.steps[self.goal].prefix.clone());
        let mut formulas = self.statement_formulas(workspace, position, &name, &name_at)?;
        let goal = formulas.pop().unwrap_or_default();

        let mut statements = self.disjoint_statements(database)?;
        let hypotheses = || self.steps.iter().filter(|step| step.is_hypothesis);
        let mut taken: FxHashSet<_> =
            hypotheses().map(|step| self.word(&step.reference).to_owned()).collect();
        for ((number, step), formula) in (1..).zip(hypotheses()).zip(formulas) {
            // As in mmj2, a hypothesis without a label is numbered by its place among the others.
            let (label, at) = match self.word(&step.reference) {
                "" => (
                    free_label(database, &taken, (number..).map(|n| format!("{name}.{n}"))),
                    &step.prefix,
                ),
                label => (label.to_owned(), &step.reference),
            };
            statements.push((format!("{label} $e {formula} $."), at.clone()));
            taken.insert(label);
        }
        statements.push((format!("{name} $p {goal} $= ? $."), name_at));
        self.lay_over(workspace, position, &statements)
    }

    /// The formulas of a new theorem's hypotheses and goal, with their typecodes.
    ///
    /// They are read under a placeholder for the theorem, so that a fault is found in the user's
    /// own text. If they hold work variables, unifying all the steps may settle those.
    fn statement_formulas(
        self: &Arc<Self>,
        workspace: &Workspace,
        position: Position,
        name: &str,
        name_at: &Word,
    ) -> Checked<Vec<String>> {
        let database = &*workspace.theory.database;
        let (workspace, theorem) = self.placeholder(workspace, position, name, name_at)?;
        let theory = &*workspace.theory;

        let is_whole = |step: &WorksheetStep| {
            !step.formula.is_empty()
                && step.formula.iter().all(|word| work_prefix(self.word(word)).is_none())
        };
        let mut steps = UnifiedSteps::new(theory, Arc::clone(self), theorem);
        let lines: Vec<_> = if self.statement().all(|(_, step)| is_whole(step)) {
            self.statement()
                .map(|(_, step)| steps.read_formula(theory, step))
                .collect::<Checked<_>>()?
        } else {
            steps.read_all(theory, false).into_iter().next().map_or(Ok(()), Err)?;
            self.statement().map(|(number, _)| steps.lines[number]).collect()
        };
        let spell = |((_, step), line): ((usize, &WorksheetStep), _)| {
            let reused = database.lookup(self.word(&step.reference));
            match (steps.draft.formula(&mut steps.context, line), reused) {
                (Ok(term), _) if !steps.context.terms[term].open => {
                    Ok(format!("{PROVABLE} {}", theory.spell(&steps.context.terms, term)))
                }
                (_, Some(label))
                    if step.formula.is_empty() && database[label].kind == Kind::Essential =>
                {
                    Ok(database.spell(&database[label].formula))
                }
                _ => {
                    let work =
                        step.formula.iter().find(|word| work_prefix(self.word(word)).is_some());
                    let rule = "a new theorem's hypotheses and `qed` must be written out in full, \
                        unless the other steps settle them";
                    Err(self.error(work.unwrap_or(&step.prefix), rule))
                }
            }
        };
        self.statement().zip(lines).map(spell).collect()
    }

    /// A theorem that states a bare variable, under which the steps can be read.
    fn placeholder(
        &self,
        workspace: &Workspace,
        position: Position,
        name: &str,
        name_at: &Word,
    ) -> Checked<(Workspace, LemmaId)> {
        let grammar = &workspace.theory.grammar;
        let database = &*workspace.theory.database;
        let variable = database.statements().find(|&(label, statement)| {
            statement.kind == Kind::Floating
                && statement.formula[0] == grammar.typecode(grammar.formula)
                && position.admits(database, label)
        });
        let variable = variable.ok_or_else(|| {
            self.error(name_at, "no variable for formulas is in force at this theorem's place")
        })?;
        let variable = database.symbol_name(variable.1.formula[1]);
        let placeholder = (format!("{name} $p {PROVABLE} {variable} $= ? $."), name_at.clone());
        self.lay_over(workspace, position, &[placeholder])
    }

    /// The faults that the steps have whatever the theorem is, for when that cannot be stated.
    pub(super) fn faults_without_theorem(
        self: &Arc<Self>,
        workspace: &Workspace,
    ) -> WorksheetFaults {
        let database = &*workspace.theory.database;
        let name = free_label(database, &FxHashSet::default(), (1..).map(|n| format!("sheet{n}")));
        let position = self.position(database).unwrap_or(Position::End);
        let Ok((workspace, theorem)) = self.placeholder(workspace, position, &name, &(0..0)) else {
            return WorksheetFaults::new();
        };
        UnifiedSteps::new(&workspace.theory, Arc::clone(self), theorem)
            .read_all(&workspace.theory, false)
    }

    fn disjoint_statements(&self, database: &Database) -> Checked<Vec<BlamedStatement>> {
        let is_variable = |word: &Word| {
            database.symbol(self.word(word)).is_some_and(|symbol| symbol.is_variable())
        };
        let statement = |group: &Vec<Word>| match group.iter().find(|word| !is_variable(word)) {
            Some(word) => Err(self.unexpected(word, "a variable")),
            None => {
                let names: Vec<_> = group.iter().map(|word| self.word(word)).collect();
                Ok((
                    format!("$d {} $.", names.join(" ")),
                    group[0].start..group[group.len() - 1].end,
                ))
            }
        };
        self.disjoint.iter().map(statement).collect()
    }

    fn lay_over(
        &self,
        workspace: &Workspace,
        position: Position,
        statements: &[BlamedStatement],
    ) -> Checked<(Workspace, LemmaId)> {
        let lines: Vec<_> = statements.iter().map(|statement| statement.0.as_str()).collect();
        let text = format!("${{ {} $}}", lines.join("\n"));
        let overlay = workspace.with(position, Source::new(self.source.path.clone(), text.into()));
        let overlay = overlay.map_err(|error| {
            let line = error.place.map_or(statements.len(), |place| place.line);
            self.fault(&statements[line.min(statements.len()) - 1].1, *error.fault)
        })?;
        let theorem = overlay.new_theorem().expect("an overlay has a theorem");
        Ok((overlay, theorem))
    }
}

/// The first of `names` that is neither in the database nor `taken`.
fn free_label(
    database: &Database,
    taken: &FxHashSet<String>,
    mut names: impl Iterator<Item = String>,
) -> String {
    let is_free = |name: &String| {
        database.lookup(name).is_none() && database.symbol(name).is_none() && !taken.contains(name)
    };
    names.find(is_free).expect("there is no end to the names")
}
