//! Turns a worksheet's steps into the lines of a draft, and unifies each with what it cites.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::matching::{link_in_place, ways};
use super::{Checked, Word, Worksheet, WorksheetFaults, WorksheetStep, work_prefix};
use crate::assist::fill::{LinkChoice, group_by_slots};
use crate::database::{Fault, LabelId};
use crate::notation::{Roles, strict_spelling};
use crate::proof::{Draft, LineId};
use crate::term::{Bound, Context, LemmaId, PROVABLE, Sort, TermId, Terms, Theory};

#[derive(Clone)]
pub(super) struct UnifiedSteps {
    pub worksheet: Arc<Worksheet>,
    pub context: Context,
    pub draft: Draft,
    /// The draft's line for each step.
    pub lines: Vec<LineId>,
    /// By step: the earlier steps that it names, if it cites no lemma.
    pub named: Vec<Vec<LineId>>,
    /// By step: the lemmas that it says to try.
    pub hints: Vec<Vec<LemmaId>>,
    /// The step that each gap belongs to.
    pub owners: FxHashMap<LineId, usize>,
    /// The lists of hypotheses that can be read in several ways. The search decides.
    pub choices: Vec<LinkChoice>,
    /// The worksheet's work variables, sorted by name; they have the first slots.
    pub variables: Vec<(String, Option<TermId>)>,
    /// Made for the first formula that does not parse, which may be in ordinary notation.
    roles: Option<Arc<Roles>>,
}

/// The line of each step so far.
type LinesByName<'a> = FxHashMap<&'a str, LineId>;

/// A list of hypotheses that is not in its lemma's order, or not complete.
struct LooseList {
    step: usize,
    lemma: LabelId,
    gaps: Vec<LineId>,
    given: Vec<LineId>,
}

impl UnifiedSteps {
    pub fn new(theory: &Theory, worksheet: Arc<Worksheet>, theorem: LemmaId) -> Self {
        let words =
            worksheet.steps.iter().flat_map(|step| &step.formula).map(|word| worksheet.word(word));
        let mut names: Vec<_> = words.filter(|word| work_prefix(word).is_some()).collect();
        names.sort_unstable();
        names.dedup();
        let variables: Vec<_> =
            names.into_iter().take(u16::MAX.into()).map(|name| (name.to_owned(), None)).collect();
        let context = Context::new(theory, theorem);
        let mut draft = Draft::default();
        draft.bindings.fresh(variables.len());
        Self {
            worksheet,
            context,
            draft,
            lines: Default::default(),
            named: Default::default(),
            hints: Default::default(),
            owners: Default::default(),
            choices: Default::default(),
            variables,
            roles: None,
        }
    }

    /// Reads every step. Unless the theorem `is_stated`, its hypotheses and goal are left free.
    /// A step with a fault stays open, with its formula if that can be read.
    pub fn read_all(&mut self, theory: &Theory, is_stated: bool) -> WorksheetFaults {
        let worksheet = Arc::clone(&self.worksheet);
        let mut by_name = LinesByName::default();
        let mut loose = Vec::new();
        let mut faults = WorksheetFaults::new();
        // A new theorem's hypotheses were made from the `h` steps, in their order.
        let labels = self.context.stated_hypotheses().map(|(label, _)| label);
        let own: Vec<_> =
            labels.filter(|label| label.index() >= theory.database.frozen_count()).collect();
        let mut own = own.into_iter();
        for (number, step) in worksheet.steps.iter().enumerate() {
            let formula = self.read_formula(theory, step);
            let line = match formula {
                Ok(line) => line,
                Err(_) => self.draft.add_unknown(theory, &mut self.context),
            };
            let checkpoint = self.draft.checkpoint();
            let own = if step.is_hypothesis { own.next() } else { None };
            self.owners.insert(line, number);
            self.named.push(Vec::new());
            self.read_hints(theory, step, &mut faults);
            match formula.and_then(|_| self.justify(theory, line, &by_name, is_stated, own)) {
                Ok(list) => loose.extend(list),
                Err(fault) => {
                    self.draft.roll_back(checkpoint, &[line]);
                    faults.push(fault);
                }
            }
            self.lines.push(line);
            by_name.insert(step.name.as_str(), line);
        }
        self.match_lists(theory, loose, &mut faults);
        faults
    }

    /// Unifies the `line` of the next step with what that cites. `own` is the label of a new
    /// theorem's hypothesis. It returns the step's list of hypotheses if that is still to be matched.
    fn justify(
        &mut self,
        theory: &Theory,
        line: LineId,
        by_name: &LinesByName,
        is_stated: bool,
        own: Option<LabelId>,
    ) -> Checked<Option<LooseList>> {
        let worksheet = Arc::clone(&self.worksheet);
        let number = self.lines.len();
        let step = &worksheet.steps[number];
        if is_stated && number == worksheet.goal {
            self.unify_with_theorem(theory, step, line)?;
        }
        let earlier = |word: &Word| {
            let found = by_name.get(worksheet.word(word)).copied();
            found.ok_or_else(|| worksheet.error(word, "no earlier step has this name"))
        };
        let given = step.hypotheses.iter().map(|word| word.as_ref().map(earlier).transpose());
        let given: Vec<_> = given.collect::<Checked<_>>()?;
        // The named steps are kept even if the lemma is wrong, since completion ranks lemmas by them.
        self.named[number].extend(given.iter().flatten());
        let label = match worksheet.word(&step.reference) {
            _ if step.is_hypothesis && !is_stated => None,
            _ if own.is_some() => own,
            _ if step.is_hypothesis => Some(self.hypothesis(theory, step, line)?),
            "" => None,
            local if local.starts_with('#') => {
                self.link_to_earlier(step, line, by_name.get(&local[1..]).copied())?;
                None
            }
            _ => self.lemma(theory, step, is_stated)?,
        };
        let Some(lemma) = label else { return Ok(None) };
        let gaps = self.cite(theory, step, line, lemma)?;
        self.owners.extend(gaps.iter().map(|&gap| (gap, number)));
        let is_in_place = link_in_place(&self.context, &mut self.draft, &gaps, &given);
        let given = std::mem::take(&mut self.named[number]);
        if is_in_place {
            return Ok(None);
        }
        Ok(Some(LooseList { step: number, lemma, gaps, given }))
    }

    fn read_hints(&mut self, theory: &Theory, step: &WorksheetStep, faults: &mut WorksheetFaults) {
        let mut hints = Vec::new();
        for word in &step.hints {
            let name = self.worksheet.word(word);
            match theory.database.lookup(name).and_then(|label| theory.lemma_id(label)) {
                Some(lemma) if lemma < self.context.theorem => hints.push(lemma),
                _ => faults.push(self.worksheet.error(word, no_such_lemma(name))),
            }
        }
        self.hints.push(hints);
    }

    /// Adds a gap with the step's formula.
    pub fn read_formula(&mut self, theory: &Theory, step: &WorksheetStep) -> Checked<LineId> {
        let worksheet = &*self.worksheet;
        let Some((typecode, body)) = step.formula.split_first() else {
            return Ok(self.draft.add_unknown(theory, &mut self.context));
        };
        if worksheet.word(typecode) != PROVABLE {
            return Err(worksheet.unexpected(typecode, "`|-`"));
        }
        let theorem = theory[self.context.theorem].label;
        let work = |terms: &mut Terms, word: &str| {
            let number =
                self.variables.binary_search_by(|variable| variable.0.as_str().cmp(word)).ok()?;
            let sort = work_sort(theory, theorem, work_prefix(word)?)?;
            let term = theory.grammar.work(terms, sort, number as u16);
            Some((sort, *self.variables[number].1.insert(term)))
        };
        let words: Vec<_> = body.iter().map(|word| worksheet.word(word)).collect();
        let term = theory.parse_words(&mut self.context.terms, theorem, &words, work);
        let end = step.end()..step.end();
        let term = term.map_err(|(at, fault)| {
            let at = body.get(at).unwrap_or(&end);
            let text = words.join(" ");
            let roles = self.roles.get_or_insert_with(|| Arc::new(Roles::new(theory)));
            match strict_spelling(theory, roles, theorem, &text).filter(|strict| *strict != text) {
                Some(strict) => worksheet.error(at, format!("{fault}; did you mean `{strict}`?")),
                None => worksheet.fault(at, fault),
            }
        })?;
        Ok(self.draft.add_gap(Bound::new(term, 0)))
    }

    fn unify_with_theorem(
        &mut self,
        theory: &Theory,
        step: &WorksheetStep,
        line: LineId,
    ) -> Checked<()> {
        let context = &self.context;
        let goal = self.context.goal;
        self.draft.unify(context, self.draft[line].formula, Bound::ground(goal)).map_err(|_| {
            let claim = theory.spell(&context.terms, goal);
            self.worksheet
                .error(&step.prefix, format!("`qed` must state the theorem, `|- {claim}`"))
        })
    }

    /// The theorem's own hypothesis with the label that a step cites.
    fn labelled_hypothesis(&self, theory: &Theory, step: &WorksheetStep) -> Option<LabelId> {
        let mut labels = self.context.stated_hypotheses().map(|(label, _)| label);
        labels.find(|&label| theory.database.label(label) == self.worksheet.word(&step.reference))
    }

    /// The hypothesis that an `h` step stands for: the one with its label, or else its formula.
    fn hypothesis(
        &mut self,
        theory: &Theory,
        step: &WorksheetStep,
        line: LineId,
    ) -> Checked<LabelId> {
        let formula = self.draft[line].formula;
        let labelled = self.labelled_hypothesis(theory, step);
        let fits = |stated: &(LabelId, TermId)| {
            let checkpoint = self.draft.checkpoint();
            let fits = self.draft.unify(&self.context, formula, Bound::ground(stated.1)).is_ok();
            self.draft.roll_back(checkpoint, &[]);
            fits
        };
        let found = labelled.or_else(|| Some(self.context.stated_hypotheses().find(fits)?.0));
        found
            .ok_or_else(|| self.worksheet.error(&step.prefix, "the theorem has no such hypothesis"))
    }

    /// The lemma or hypothesis that a step cites by its label.
    fn lemma(
        &self,
        theory: &Theory,
        step: &WorksheetStep,
        is_stated: bool,
    ) -> Checked<Option<LabelId>> {
        let worksheet = &*self.worksheet;
        let at = &step.reference;
        let name = worksheet.word(at);
        let label = theory.database.lookup(worksheet.word(at));
        if let Some(cause) = label.and_then(|label| theory.why_left_out(label)) {
            return Err(worksheet.error(at, format!("the grammar cannot use `{name}`: {cause}")));
        }
        match label.and_then(|label| theory.lemma_id(label)) {
            Some(lemma) if lemma < self.context.theorem => Ok(label),
            Some(_) => Err(worksheet.fault(at, Fault::LaterLabel(name.into()))),
            // The unknown label may be that of a hypothesis which is yet to be stated.
            None if !is_stated => Ok(None),
            None => self
                .labelled_hypothesis(theory, step)
                .map(Some)
                .ok_or_else(|| worksheet.error(at, no_such_lemma(name))),
        }
    }

    fn cite(
        &mut self,
        theory: &Theory,
        step: &WorksheetStep,
        line: LineId,
        label: LabelId,
    ) -> Checked<Vec<LineId>> {
        self.draft.cite(theory, &self.context, line, label).map_err(|_| {
            let name = theory.database.label(label);
            let formula = &theory.database[label].formula;
            let claim = theory.database.spell(formula);
            let message = format!("this step does not unify with `{name}`, which states `{claim}`");
            self.worksheet.error(&step.prefix, message)
        })
    }

    /// Reads mmj2's `#ref`, which says that a step repeats an earlier one. That one is `named`, or
    /// else it is the first that cites `ref` as a label; a bare `#` means the first that fits.
    fn link_to_earlier(
        &mut self,
        step: &WorksheetStep,
        line: LineId,
        named: Option<LineId>,
    ) -> Checked<()> {
        let worksheet = &*self.worksheet;
        let wanted = &self.worksheet.word(&step.reference)[1..];
        let earlier = worksheet.steps.iter().zip(&self.lines).filter(|_| named.is_none());
        let cites = earlier
            .filter(|(other, _)| wanted.is_empty() || worksheet.word(&other.reference) == wanted);
        let mut options = named.into_iter().chain(cites.map(|(_, &other)| other));
        let fits = options
            .any(|other| link_in_place(&self.context, &mut self.draft, &[line], &[Some(other)]));
        if !fits {
            let message = "this names no earlier step with the same formula";
            return Err(worksheet.error(&step.reference, message));
        }
        Ok(())
    }

    /// Settles each list that can be read in only one way, and leaves the others as choices. That
    /// waits until all steps are read, since a later step may rule a reading out.
    fn match_lists(
        &mut self,
        theory: &Theory,
        lists: Vec<LooseList>,
        faults: &mut WorksheetFaults,
    ) {
        let mut ambiguous = Vec::new();
        for list in lists {
            let Some(choice) = self.readings(theory, &list, faults) else { continue };
            if choice.ways.len() == 1 { self.take_likeliest(&choice) } else { ambiguous.push(list) }
        }
        // A choice bears on all gaps that share work variables with its lines.
        let gaps = self.draft.gaps(&self.lines);
        let places: FxHashMap<_, _> = gaps.iter().copied().zip(0_usize..).collect();
        let slots = |line: &LineId| self.draft.free_slots(&self.context, self.draft[*line].formula);
        let of_lists = ambiguous
            .iter()
            .map(|list| list.gaps.iter().chain(&list.given).flat_map(slots).collect());
        for group in group_by_slots(of_lists.chain(gaps.iter().map(slots))) {
            let (lists, others) =
                group.split_at(group.partition_point(|&item| item < ambiguous.len()));
            // Of choices that depend on each other, only the last is left to the search.
            let Some((&last, earlier)) = lists.split_last() else { continue };
            for &list in earlier {
                let choice = self.readings(theory, &ambiguous[list], faults);
                for choice in choice.iter() {
                    self.take_likeliest(choice);
                }
            }
            let Some(mut choice) = self.readings(theory, &ambiguous[last], faults) else {
                continue;
            };
            choice.gaps.extend(others.iter().map(|item| gaps[item - ambiguous.len()]));
            choice.gaps.retain(|&gap| self.draft.is_gap(gap));
            choice.gaps.sort_by_key(|gap| (self.owners[gap], places[gap]));
            choice.gaps.dedup();
            self.choices.push(choice);
        }
    }

    /// The ways to read `list`. If it has none, that is a fault.
    fn readings(
        &mut self,
        theory: &Theory,
        list: &LooseList,
        faults: &mut WorksheetFaults,
    ) -> Option<LinkChoice> {
        let ways = ways(&self.context, &mut self.draft, &list.gaps, &list.given);
        if ways.is_empty() {
            let count = list.gaps.len();
            let name = theory.database.label(list.lemma);
            let message =
                format!("the steps named here do not fit the {count} hypotheses of `{name}`");
            faults.push(self.worksheet.error(&self.worksheet.steps[list.step].prefix, message));
            return None;
        }
        Some(LinkChoice { gaps: list.gaps.clone(), ways })
    }

    pub fn take_likeliest(&mut self, choice: &LinkChoice) {
        for &(gap, line) in &choice.ways[0] {
            self.draft.link(&self.context, gap, line).expect("the way was just found to fit");
        }
    }
}

fn no_such_lemma(name: &str) -> String {
    format!("no assertion `{name}` that starts with `|-` comes before this theorem")
}

/// The sort of the work variables that start with `prefix`.
fn work_sort(theory: &Theory, theorem: LabelId, prefix: &str) -> Option<Sort> {
    let database = &*theory.database;
    let grammar = &theory.grammar;
    let Some(name) = prefix.strip_suffix('$') else {
        return grammar.sorts().find(|&sort| theory.work_prefix(sort) == prefix);
    };
    let variable = database.symbol(name)?;
    let floating =
        database.active_floating(theorem).find(|&label| database[label].formula[1] == variable);
    Some(grammar.variable_sort(database, floating?))
}
