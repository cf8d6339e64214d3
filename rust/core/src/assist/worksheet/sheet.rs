//! A worksheet's steps as a draft, and the search that fills it.

use std::sync::Arc;

use super::{Step, Word, Worksheet, WorksheetFault};
use crate::assist::fill::{Offered, fill, spell_gaps};
use crate::database::{Diagnostic, Fault, Kind, LabelId};
use crate::proof::{Draft, LineId};
use crate::search::Finding;
use crate::search::best_first::Searcher;
use crate::term::{Bound, Context, PROVABLE, TermId, Terms, Theory};

/// How many ways of ordering a step's hypotheses are tried.
const MAX_TRIES: u32 = 10_000;

/// Whether `word` is like `&W1`.
pub(super) fn is_work_variable(word: &str) -> bool {
    matches!(word.as_bytes(), [b'&', b'A'..=b'Z', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit))
}

#[derive(Clone)]
pub struct Sheet {
    pub context: Context,
    pub(super) worksheet: Arc<Worksheet>,
    pub(super) draft: Draft,
    /// By step.
    pub(super) lines: Vec<LineId>,
    /// The name of each of the worksheet's work variables; they have the first slots.
    pub(super) variables: Vec<(String, Option<TermId>)>,
}

impl Sheet {
    /// Unifies the steps of `worksheet`, whose theorem must be in `theory`.
    pub fn new(
        theory: &Theory,
        worksheet: Arc<Worksheet>,
    ) -> Result<Self, Diagnostic<WorksheetFault>> {
        let database = &*theory.database;
        let label = database
            .lookup(worksheet.theorem())
            .filter(|&label| database[label].kind == Kind::Theorem);
        let theorem = label.and_then(|label| theory.lemma_id(label));
        let theorem = theorem.ok_or_else(|| {
            worksheet.error(&worksheet.theorem, "this is not a theorem that starts with `|-`")
        })?;
        let words =
            worksheet.steps.iter().flat_map(|step| &step.formula).map(|word| worksheet.word(word));
        let mut names: Vec<_> = words.filter(|word| is_work_variable(word)).collect();
        names.sort_unstable();
        names.dedup();
        let variables: Vec<_> =
            names.into_iter().take(u16::MAX.into()).map(|name| (name.to_owned(), None)).collect();
        let mut draft = Draft::default();
        draft.bindings.fresh(variables.len());

        let context = Context::new(theory, theorem);
        let mut sheet = Self {
            context,
            worksheet: Arc::clone(&worksheet),
            draft,
            lines: Vec::new(),
            variables,
        };
        for step in &worksheet.steps {
            let line = sheet.read_formula(theory, step)?;
            let is_last = sheet.lines.len() + 1 == worksheet.steps.len();
            if is_last
                && sheet
                    .draft
                    .unify(
                        &sheet.context,
                        sheet.draft[line].formula,
                        Bound::ground(sheet.context.goal),
                    )
                    .is_err()
            {
                let claim = theory.spell(&sheet.context.terms, sheet.context.goal);
                return Err(worksheet
                    .error(&step.prefix, format!("`qed` must state the theorem, `|- {claim}`")));
            }
            sheet.read_reason(theory, step, line)?;
            sheet.lines.push(line);
        }
        for (step, &line) in worksheet.steps.iter().zip(&sheet.lines) {
            if let Some(fault) = sheet.draft.broken_condition(theory, &mut sheet.context, line) {
                return Err(worksheet.fault(&step.reference, fault));
            }
        }
        Ok(sheet)
    }

    fn read_formula(
        &mut self,
        theory: &Theory,
        step: &Step,
    ) -> Result<LineId, Diagnostic<WorksheetFault>> {
        let worksheet = &*self.worksheet;
        let Some((typecode, body)) = step.formula.split_first() else {
            return Ok(self.draft.add_unknown(theory, &mut self.context));
        };
        if worksheet.word(typecode) != PROVABLE {
            return Err(worksheet.fault(
                typecode,
                Fault::Unexpected { expected: "`|-`", found: worksheet.word(typecode).into() },
            ));
        }
        let work = |terms: &mut Terms, word: &str| {
            let number =
                self.variables.binary_search_by(|variable| variable.0.as_str().cmp(word)).ok()?;
            let sort =
                theory.grammar.sorts().find(|&sort| word.starts_with(&theory.work_prefix(sort)))?;
            Some((
                sort,
                *self.variables[number].1.insert(theory.grammar.work(terms, sort, number as u16)),
            ))
        };
        let words: Vec<_> = body.iter().map(|word| worksheet.word(word)).collect();
        let term = theory.parse_words(
            &mut self.context.terms,
            theory[self.context.theorem].label,
            &words,
            work,
        );
        let end = step.end()..step.end();
        let term =
            term.map_err(|(at, fault)| worksheet.fault(body.get(at).unwrap_or(&end), fault))?;
        Ok(self.draft.add_gap(Bound::new(term, 0)))
    }

    fn read_reason(
        &mut self,
        theory: &Theory,
        step: &Step,
        line: LineId,
    ) -> Result<(), Diagnostic<WorksheetFault>> {
        let worksheet = Arc::clone(&self.worksheet);
        let earlier = |word: &Word| {
            let mut steps = worksheet.steps.iter().zip(&self.lines);
            let found =
                steps.find(|(other, _)| worksheet.word(&other.name) == worksheet.word(word));
            found
                .map(|(_, &line)| line)
                .ok_or_else(|| worksheet.error(word, "no earlier step has this name"))
        };
        let given: Vec<_> = step.hypotheses.iter().map(earlier).collect::<Result<_, _>>()?;
        let Some(label) = self.reference(theory, step, line)? else { return Ok(()) };
        let name = theory.database.label(label);
        let mut gaps = self.draft.cite(theory, &self.context, line, label).map_err(|_| {
            let claim = theory.database.spell(&theory.database[label].formula);
            worksheet.error(
                &step.prefix,
                format!("this step does not unify with `{name}`, which states `{claim}`"),
            )
        })?;
        let count = gaps.len();
        if !self.assign(&given, &mut gaps, &mut { MAX_TRIES }) {
            return Err(worksheet.error(
                &step.prefix,
                format!("the steps named here do not fit the {count} hypotheses of `{name}`"),
            ));
        }
        Ok(())
    }

    /// The assertion or hypothesis that a step cites; `None` if it is open.
    fn reference(
        &mut self,
        theory: &Theory,
        step: &Step,
        line: LineId,
    ) -> Result<Option<LabelId>, Diagnostic<WorksheetFault>> {
        let (worksheet, database) = (&*self.worksheet, &*theory.database);
        let name = worksheet.word(&step.reference);
        let own = self.context.hypotheses.iter().find(|stated| database.label(stated.0) == name);
        if let Some(&(label, _)) = own {
            return Ok(Some(label));
        } else if step.is_hypothesis {
            let stated = self
                .draft
                .formula(&mut self.context, line)
                .ok()
                .and_then(|term| self.context.hypothesis(term));
            return stated.map(Some).ok_or_else(|| {
                worksheet.error(&step.prefix, "the theorem has no such hypothesis")
            });
        } else if ["", "?"].contains(&name) {
            return Ok(None);
        }
        let label = database.lookup(name);
        match label.map(|label| theory.lemma_id(label)) {
            Some(Some(lemma)) if lemma < self.context.theorem => Ok(label),
            Some(Some(_)) => Err(worksheet.fault(&step.reference, Fault::LaterLabel(name.into()))),
            _ => Err(worksheet.error(
                &step.reference,
                format!("no assertion `{name}` that starts with `|-` comes before this theorem"),
            )),
        }
    }

    /// Closes one of `gaps` by each of `given`, in the order written if that fits.
    fn assign(&mut self, given: &[LineId], gaps: &mut Vec<LineId>, tries: &mut u32) -> bool {
        let Some((&first, rest)) = given.split_first() else { return true };
        (0..gaps.len()).any(|at| {
            let (gap, mark) = (gaps.remove(at), self.draft.bindings.mark());
            *tries = tries.saturating_sub(1);
            let fits = *tries > 0
                && self.draft.link(&self.context, gap, first).is_ok()
                && self.assign(rest, gaps, tries);
            if !fits {
                self.draft.bindings.undo(mark);
                self.draft.reopen(gap);
                gaps.insert(at, gap);
            }
            fits
        })
    }

    /// Proves what it can of the open steps, each from the steps before it.
    pub fn fill(mut self, searcher: &mut Searcher) -> Finding {
        let (theory, lines) = (searcher.theory, self.lines.clone());
        let own_gaps: Vec<_> = lines.iter().map(|&line| self.draft.gaps(&[line])).collect();
        let before =
            |gap| lines[..own_gaps.iter().position(|own| own.contains(&gap)).unwrap_or(0)].to_vec();
        let (context, draft, qed) = (&mut self.context, &mut self.draft, lines[lines.len() - 1]);
        let filled =
            fill(searcher, context, draft, &lines, &Offered { of: &before, even_unproved: true });
        // A step that `qed` does not need may stay open.
        let filled =
            filled.or_else(|stop| if draft.gaps(&[qed]).is_empty() { Ok(()) } else { Err(stop) });
        let proof = filled
            .and_then(|()| Ok(draft.finish(theory, context, qed)?.certify(theory, context)?));
        let gaps = spell_gaps(searcher, context, draft, &lines);
        Finding { worksheet: Some(self.print(theory, proof.as_ref().ok())), proof, gaps }
    }
}
