//! Reads a theorem's statement, and the formulas of any line.

use rustc_hash::FxHashSet;

use super::lines::{Hint, Keyword, SketchLine, UnreadTheorem, bytes_of, words};
use super::{Bytes, CONTEXT, SketchFault, SketchFaults};
use crate::notation::{
    Abbreviations, Misread, Notation, NotationReader, RelationChain, TermVariables,
};
use crate::term::{Head, PROVABLE, TermId, Terms};

/// A formula, with its place in the sketch.
pub(super) struct Claim {
    pub chain: RelationChain,
    /// Whether it is written after `|-`, and so gets no antecedent.
    pub is_exact: bool,
    pub hints: Vec<Hint>,
}

pub(super) struct Obtain {
    /// Each variable as a class, with the set that it lies in.
    pub variables: Vec<(TermId, Option<TermId>)>,
    pub condition: TermId,
    pub bytes: Bytes,
    pub hints: Vec<Hint>,
}

pub(super) enum BlockItem {
    Have(Claim),
    Assume { assumptions: Vec<TermId>, bytes: Bytes, block: Vec<BlockItem> },
    Obtain(Obtain),
}

pub(super) struct ParsedTheorem {
    pub hypotheses: Vec<Claim>,
    /// Each variable that is said to depend on a set variable, with that one.
    pub dependencies: Vec<[TermId; 2]>,
    pub goal: Claim,
    pub proof: Vec<BlockItem>,
    /// The variables of all its formulas.
    pub variables: TermVariables,
}

/// A user's words for a message, on one line and without control characters.
pub(super) fn quoted(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words.join(" ").replace(char::is_control, "?")
}

pub(super) struct SketchParser<'a> {
    pub notation: &'a Notation<'a>,
    pub terms: &'a mut Terms,
    pub text: &'a str,
    /// The labels of the sketch's earlier theorems.
    earlier: &'a FxHashSet<String>,
    pub abbreviations: Abbreviations,
    /// The abbreviations whose names are set variables, each as a class. A binder hides them.
    pub values: Vec<[TermId; 2]>,
    variables: TermVariables,
    /// The variables of the theorem's statement. No abbreviation may hide a free one.
    pub stated: TermVariables,
    pub faults: &'a mut SketchFaults,
}

impl<'a> SketchParser<'a> {
    pub fn new(
        notation: &'a Notation<'a>,
        terms: &'a mut Terms,
        text: &'a str,
        earlier: &'a FxHashSet<String>,
        faults: &'a mut SketchFaults,
    ) -> Self {
        Self {
            notation,
            terms,
            text,
            earlier,
            abbreviations: Default::default(),
            values: Default::default(),
            variables: Default::default(),
            stated: Default::default(),
            faults,
        }
    }

    /// The theorem, unless its statement has a fault. All its lines are checked either way.
    pub fn theorem(mut self, outline: &UnreadTheorem) -> Option<ParsedTheorem> {
        let lines = &outline.lines;
        if !lines.iter().any(|line| matches!(line.keyword, Keyword::Given | Keyword::Show))
            && let Some((hypotheses, goal)) = self.stored_statement(outline)
        {
            self.stated = self.variables.clone();
            let proof = self.block(lines, 0);
            let dependencies = Vec::new();
            return Some(ParsedTheorem {
                hypotheses,
                dependencies,
                goal,
                proof,
                variables: self.variables,
            });
        }
        let show = lines.iter().position(|line| line.keyword == Keyword::Show);
        let is_step = |line: &SketchLine| {
            matches!(line.keyword, Keyword::Have | Keyword::Assume | Keyword::Obtain)
        };
        let end = show.or(lines.iter().position(is_step)).unwrap_or(lines.len());
        let mut hypotheses = Vec::new();
        let mut dependencies = Vec::new();
        let mut is_stated = !outline.is_incomplete;
        for line in &lines[..end] {
            let read = match line.keyword {
                Keyword::Let if self.find_word(&line.body, "depend").is_some() => {
                    self.dependencies(line).map(|pairs| dependencies.extend(pairs))
                }
                Keyword::Let => self.definitions(line).map(|claims| hypotheses.extend(claims)),
                Keyword::Given => self.claims(line).map(|claims| hypotheses.extend(claims)),
                Keyword::After => Some(()),
                step => {
                    self.faults
                        .push((line.keyword_bytes.clone(), SketchFault::BeforeShow(step.name())));
                    Some(())
                }
            };
            is_stated &= read.is_some();
        }
        let goal = match show {
            Some(show) => self.goal(&lines[show]),
            None => self.refuse(outline.bytes.start..outline.label.end, SketchFault::NoShow),
        };
        self.stated = self.variables.clone();
        let rest = &lines[show.map_or(end, |show| show + 1)..];
        is_stated &= rest.iter().all(|line| line.keyword != Keyword::Given);
        let proof = self.block(rest, 0);
        let goal = goal.filter(|_| is_stated)?;
        Some(ParsedTheorem { hypotheses, dependencies, goal, proof, variables: self.variables })
    }

    /// The hypotheses and the goal of the database's own theorem with this label, if it has one.
    fn stored_statement(&mut self, outline: &UnreadTheorem) -> Option<(Vec<Claim>, Claim)> {
        let theory = self.notation.theory;
        let bytes = outline.bytes.start..outline.label.end;
        let label = theory.database.lookup(&self.text[outline.label.clone()])?;
        let lemma = &theory[theory.lemma_id(label)?];
        let rigid =
            |variable: &(_, _)| theory.grammar.rigid(&theory.database, self.terms, variable.0);
        let variables: Vec<_> = lemma.variables.iter().map(rigid).collect();
        let context = self.notation.variable(self.terms, CONTEXT);
        let mut claims = Vec::<Claim>::new();
        for (index, &pattern) in lemma.hypotheses.iter().chain([&lemma.conclusion]).enumerate() {
            let whole = self.terms.instantiate(pattern, &variables);
            self.note_variables(whole);
            // The goal loses its `ph` only if some hypothesis has given that.
            let may_lose = index < lemma.hypotheses.len() || claims.iter().any(|it| !it.is_exact);
            let inner = theory
                .implication(self.terms, whole)
                .filter(|it| may_lose && Some(it.0) == context);
            let formula = inner.map_or(whole, |parts| parts.1);
            let chain = RelationChain { formula, bytes: bytes.clone(), links: Vec::new() };
            claims.push(Claim { chain, is_exact: inner.is_none(), hints: Vec::new() });
        }
        let goal = claims.pop()?;
        Some((claims, goal))
    }

    pub fn refuse<T>(&mut self, bytes: Bytes, fault: SketchFault) -> Option<T> {
        self.faults.push((bytes, fault));
        None
    }

    pub fn misread<T>(&mut self, start: usize, Misread { bytes, fault }: Misread) -> Option<T> {
        self.refuse(start + bytes.start..start + bytes.end, fault.into())
    }

    pub fn reader(&mut self, bytes: &Bytes) -> NotationReader<'_> {
        NotationReader::new(self.notation, self.terms, &self.text[bytes.clone()])
            .with_abbreviations(&self.abbreviations)
    }

    pub fn find_word(&self, bytes: &Bytes, wanted: &str) -> Option<Bytes> {
        words(self.text, bytes.clone(), &[])
            .into_iter()
            .find(|word| &self.text[word.clone()] == wanted)
    }

    pub fn trimmed(&self, bytes: Bytes) -> Bytes {
        bytes_of(self.text, self.text[bytes].trim())
    }

    pub fn note_variables(&mut self, term: TermId) {
        self.variables.extend(&self.notation.variables_of(self.terms, term));
    }

    /// A term that has been read at `bytes`, with the `values` in it.
    pub fn finished(&mut self, term: TermId, bytes: &Bytes) -> Option<TermId> {
        let term = self.notation.replace_free(self.terms, term, &self.values);
        if self.terms[term].size == u16::MAX {
            return self.refuse(bytes.clone(), SketchFault::TooLarge);
        }
        self.note_variables(term);
        Some(term)
    }

    /// The formulas in `bytes`, which follow the word `keyword`.
    pub fn formulas(
        &mut self,
        keyword: (&'static str, &Bytes),
        bytes: Bytes,
    ) -> Option<Vec<RelationChain>> {
        if self.text[bytes.clone()].trim().is_empty() {
            return self.refuse(keyword.1.clone(), SketchFault::Empty(keyword.0));
        }
        let read = self.reader(&bytes).read_list();
        let mut chains = match read {
            Ok(chains) => chains,
            Err(misread) => {
                self.check_later_links(bytes.start + misread.bytes.end..bytes.end);
                return self.misread(bytes.start, misread);
            }
        };
        for chain in &mut chains {
            chain.bytes = bytes.start + chain.bytes.start..bytes.start + chain.bytes.end;
            for link in chain.links.iter_mut() {
                link.at += bytes.start;
            }
            // A long chain is too large as one formula, and is used only link by link.
            if self.terms[chain.formula].size < u16::MAX {
                chain.formula = self.finished(chain.formula, &chain.bytes)?;
            }
            for link in &mut chain.links {
                link.formula = self.finished(link.formula, &chain.bytes)?;
            }
        }
        Some(chains)
    }

    /// Finds the faults in the lines of a chain that start after a fault, in `rest`.
    fn check_later_links(&mut self, rest: Bytes) {
        let text = self.text;
        let lines = text[rest.clone()].split(['\n', '\r']).skip(1).map(|line| bytes_of(text, line));
        let starts = lines.filter(|line| self.reader(line).starts_with_relation());
        let starts: Vec<_> = starts.map(|line| line.start).chain([rest.end]).collect();
        for pair in starts.windows(2) {
            let checked = self.reader(&(pair[0]..pair[1])).check_links();
            if let Err(misread) = checked {
                self.misread::<()>(pair[0], misread);
            }
        }
    }

    /// The hints of a line that name lemmas.
    pub fn hints(&mut self, line: &SketchLine) -> Vec<Hint> {
        let theory = self.notation.theory;
        let mut hints = Vec::new();
        for hint in &line.hints {
            let name = hint.label.as_str();
            let lemma =
                theory.database.lookup(name).filter(|&label| theory.lemma_id(label).is_some());
            if !matches!(line.keyword, Keyword::Show | Keyword::Have | Keyword::Obtain) {
                self.faults.push((hint.bytes.clone(), SketchFault::MisplacedUsing));
            } else if self.earlier.contains(name)
                || lemma.is_some_and(|it| self.notation.follows(it))
            {
                hints.push(hint.clone());
            } else {
                self.faults.push((hint.bytes.clone(), SketchFault::UnknownLemma(quoted(name))));
            }
        }
        hints
    }

    /// The formulas of a `given`, a `show` or a `have`.
    pub fn claims(&mut self, line: &SketchLine) -> Option<Vec<Claim>> {
        let hints = self.hints(line);
        let mut body = self.trimmed(line.body.clone());
        let is_exact = self.text[body.clone()].split_whitespace().next() == Some(PROVABLE);
        if is_exact {
            body.start += PROVABLE.len();
        }
        let chains = self.formulas((line.keyword.name(), &line.keyword_bytes), body)?;
        let claim = |chain: RelationChain| Claim { hints: hints.clone(), chain, is_exact };
        Some(chains.into_iter().map(claim).collect())
    }

    fn goal(&mut self, line: &SketchLine) -> Option<Claim> {
        let mut claims = self.claims(line)?;
        match claims.get(1) {
            Some(second) => self.refuse(second.chain.bytes.clone(), SketchFault::SeveralGoals),
            None => claims.pop(),
        }
    }

    /// The hypotheses of a `let` before `show`.
    fn definitions(&mut self, line: &SketchLine) -> Option<Vec<Claim>> {
        let mut claims = self.claims(line)?;
        let theory = self.notation.theory;
        let equalities = ["wff class0 = class1", "wff ( wff0 <-> wff1 )"]
            .map(|signature| theory.find_constructor(signature).map(Head::Constructor));
        for claim in &mut claims {
            let formula = claim.chain.formula;
            let bytes = claim.chain.bytes.clone();
            if !equalities.contains(&Some(self.terms[formula].head)) {
                return self.refuse(bytes, SketchFault::BadLet);
            } else if !matches!(self.terms[self.terms.operands(formula)[0]].head, Head::Rigid(_)) {
                return self.refuse(bytes, SketchFault::NotAVariable);
            }
            claim.is_exact = true;
        }
        Some(claims)
    }

    /// Reads `let B, C depend on k`.
    fn dependencies(&mut self, line: &SketchLine) -> Option<Vec<[TermId; 2]>> {
        let depend = self.find_word(&line.body, "depend")?;
        let Some(on) = self.find_word(&(depend.end..line.body.end), "on") else {
            return self.refuse(depend, SketchFault::Empty("depend on"));
        };
        let dependent =
            self.variable_list(line.body.start..depend.start, ("let", &line.keyword_bytes))?;
        let mut pairs = Vec::new();
        for (bytes, bound) in self.variable_list(on.end..line.body.end, ("on", &on))? {
            if !self.notation.is_set_variable(self.terms, bound) {
                let name = quoted(&self.text[bytes.clone()]);
                return self.refuse(bytes, SketchFault::NoSetVariable(name));
            }
            pairs.extend(dependent.iter().map(|other| [other.1, bound]));
        }
        Some(pairs)
    }

    /// One or more variables, with commas between them.
    pub fn variable_list(
        &mut self,
        bytes: Bytes,
        keyword: (&'static str, &Bytes),
    ) -> Option<Vec<(Bytes, TermId)>> {
        let mut variables = Vec::new();
        for word in words(self.text, bytes, &[',']) {
            let name = &self.text[word.clone()];
            match self.notation.variable(self.terms, name) {
                Some(variable) => variables.push((word, variable)),
                None => return self.refuse(word, SketchFault::NoVariable(quoted(name))),
            }
        }
        if variables.is_empty() {
            return self.refuse(keyword.1.clone(), SketchFault::Empty(keyword.0));
        }
        Some(variables)
    }
}
