//! Reads the formulas of a theorem's lines, and groups the lines into blocks.

use rustc_hash::FxHashSet;

use super::lines::{Hint, Keyword, Line, Outline, bytes_of, words};
use super::{Bytes, Faults, SketchFault};
use crate::database::{Kind, Position};
use crate::notation::{Abbreviation, Abbreviations, Chain, Misread, Notation, Reader, Variables};
use crate::term::{Head, PROVABLE, TermId, Terms, Theory};

/// The most assumptions that may be in force at one step. Each step repeats them all.
pub(super) const MAX_ASSUMPTIONS: usize = 100;

/// Where a theorem goes in the database.
pub(super) struct Place {
    pub position: Position,
    pub after: Option<String>,
    /// Whether neither its label nor its place has a fault.
    pub is_usable: bool,
}

/// A formula, with its place in the sketch.
pub(super) struct Claim {
    pub chain: Chain,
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

pub(super) enum Item {
    Have(Claim),
    Assume { assumptions: Vec<TermId>, bytes: Bytes, block: Vec<Item> },
    Obtain(Obtain),
}

pub(super) struct Parsed {
    pub hypotheses: Vec<Claim>,
    /// Each variable that is said to depend on a set variable, with that one.
    pub dependencies: Vec<[TermId; 2]>,
    pub goal: Claim,
    pub proof: Vec<Item>,
    /// The variables of all its formulas.
    pub variables: Variables,
}

/// Checks a theorem's label, and reads its `after`. Without that, a new theorem follows the one at
/// `previous`. `earlier` has the labels of the sketch so far.
pub(super) fn place(
    theory: &Theory,
    text: &str,
    outline: &Outline,
    previous: Position,
    earlier: &FxHashSet<String>,
    faults: &mut Faults,
) -> Place {
    let (database, label, count) = (&*theory.database, &text[outline.label.clone()], faults.len());
    let position = match previous {
        Position::Instead(label) => Position::After(label),
        other => other,
    };
    let mut place = Place { position, after: None, is_usable: true };
    for (number, line) in outline.lines.iter().filter(|it| it.keyword == Keyword::After).enumerate()
    {
        let name = text[line.body.clone()].trim();
        let keyword = line.keyword_bytes.clone();
        match database.lookup(name) {
            _ if number > 0 => faults.push((keyword, SketchFault::Repeated("after"))),
            _ if name.is_empty() => faults.push((keyword, SketchFault::Empty("after"))),
            Some(other) => {
                (place.position, place.after) = (Position::After(other), Some(name.into()))
            }
            None => faults.push((bytes_of(text, name), SketchFault::UnknownLabel(quoted(name)))),
        }
    }
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-_.".contains(it);
    let mut refuse =
        |owner| faults.push((outline.label.clone(), SketchFault::LabelTaken(label.into(), owner)));
    match database.lookup(label) {
        _ if label.is_empty() || !label.chars().all(is_allowed) => {
            faults.push((outline.label.clone(), SketchFault::BadLabel));
        }
        _ if earlier.contains(label) => refuse("an earlier theorem of this sketch"),
        _ if database.symbol(label).is_some() => refuse("a symbol"),
        Some(known) if database[known].kind != Kind::Theorem => refuse("an axiom or a hypothesis"),
        Some(known) => place.position = Position::Instead(known),
        None => {}
    }
    Place { is_usable: faults.len() == count, ..place }
}

/// A user's words for a message, on one line and without control characters.
fn quoted(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words.join(" ").replace(char::is_control, "?")
}

pub(super) struct Parser<'a> {
    notation: &'a Notation<'a>,
    terms: &'a mut Terms,
    text: &'a str,
    /// The labels of the sketch's earlier theorems.
    earlier: &'a FxHashSet<String>,
    abbreviations: Abbreviations,
    variables: Variables,
    /// The variables of the theorem's statement, which no abbreviation may hide.
    stated: Variables,
    faults: &'a mut Faults,
}

impl<'a> Parser<'a> {
    pub fn new(
        notation: &'a Notation<'a>,
        terms: &'a mut Terms,
        text: &'a str,
        earlier: &'a FxHashSet<String>,
        faults: &'a mut Faults,
    ) -> Self {
        let (abbreviations, variables, stated) = Default::default();
        Self { notation, terms, text, earlier, abbreviations, variables, stated, faults }
    }

    /// The theorem, unless its statement has a fault. All its lines are checked either way.
    pub fn theorem(mut self, outline: &Outline) -> Option<Parsed> {
        let lines = &outline.lines;
        let show = lines.iter().position(|line| line.keyword == Keyword::Show);
        let is_step =
            |line: &Line| matches!(line.keyword, Keyword::Have | Keyword::Assume | Keyword::Obtain);
        let end = show.or(lines.iter().position(is_step)).unwrap_or(lines.len());
        let (mut hypotheses, mut dependencies, mut is_stated) =
            (Vec::new(), Vec::new(), !outline.is_incomplete);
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
        Some(Parsed { hypotheses, dependencies, goal, proof, variables: self.variables })
    }

    fn refuse<T>(&mut self, bytes: Bytes, fault: SketchFault) -> Option<T> {
        self.faults.push((bytes, fault));
        None
    }

    fn misread<T>(&mut self, start: usize, Misread { bytes, fault }: Misread) -> Option<T> {
        self.refuse(start + bytes.start..start + bytes.end, fault.into())
    }

    fn reader(&mut self, bytes: &Bytes) -> Reader<'_> {
        Reader::new(self.notation, self.terms, &self.text[bytes.clone()])
            .with_abbreviations(&self.abbreviations)
    }

    fn find_word(&self, bytes: &Bytes, wanted: &str) -> Option<Bytes> {
        words(self.text, bytes.clone(), &[])
            .into_iter()
            .find(|word| &self.text[word.clone()] == wanted)
    }

    fn trimmed(&self, bytes: Bytes) -> Bytes {
        bytes_of(self.text, self.text[bytes].trim())
    }

    fn note_variables(&mut self, term: TermId) {
        self.variables.extend(&self.notation.variables_of(self.terms, term));
    }

    /// The formulas in `bytes`, which follow the word `keyword`.
    fn formulas(&mut self, keyword: (&'static str, &Bytes), bytes: Bytes) -> Option<Vec<Chain>> {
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
            chain.links.iter_mut().for_each(|link| link.at += bytes.start);
            if chain.links.is_empty() {
                self.note_variables(chain.formula);
            }
            chain.links.iter().for_each(|link| self.note_variables(link.formula));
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
    fn hints(&mut self, line: &Line) -> Vec<Hint> {
        let (theory, mut hints) = (self.notation.theory, Vec::new());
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
    fn claims(&mut self, line: &Line) -> Option<Vec<Claim>> {
        let (hints, mut body) = (self.hints(line), self.trimmed(line.body.clone()));
        let is_exact = self.text[body.clone()].split_whitespace().next() == Some(PROVABLE);
        if is_exact {
            body.start += PROVABLE.len();
        }
        let chains = self.formulas((line.keyword.name(), &line.keyword_bytes), body)?;
        let claim = |chain: Chain| Claim { hints: hints.clone(), chain, is_exact };
        Some(chains.into_iter().map(claim).collect())
    }

    fn goal(&mut self, line: &Line) -> Option<Claim> {
        let mut claims = self.claims(line)?;
        match claims.get(1) {
            Some(second) => self.refuse(second.chain.bytes.clone(), SketchFault::SeveralGoals),
            None => claims.pop(),
        }
    }

    /// The hypotheses of a `let` before `show`.
    fn definitions(&mut self, line: &Line) -> Option<Vec<Claim>> {
        let (mut claims, theory) = (self.claims(line)?, self.notation.theory);
        let equalities = ["wff class0 = class1", "wff ( wff0 <-> wff1 )"]
            .map(|signature| theory.find_constructor(signature).map(Head::Constructor));
        for claim in &mut claims {
            let (formula, bytes) = (claim.chain.formula, claim.chain.bytes.clone());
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
    fn dependencies(&mut self, line: &Line) -> Option<Vec<[TermId; 2]>> {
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
    fn variable_list(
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

    /// The items of some lines, around which `depth` assumptions are in force.
    fn block(&mut self, mut lines: &[Line], mut depth: usize) -> Vec<Item> {
        let (mut items, mut hidden) = (Vec::new(), Vec::new());
        // After a faulty `let` or `obtain`, the steps would not say what their author means.
        let mut kept = None;
        while let Some(line) = lines.split_off_first() {
            let keyword = line.keyword_bytes.clone();
            let mut is_read = true;
            match line.keyword {
                Keyword::Have => {
                    items.extend(self.claims(line).into_iter().flatten().map(Item::Have))
                }
                Keyword::Assume => {
                    let count = lines.iter().take_while(|inner| inner.indent > line.indent).count();
                    let inner = lines.split_off(..count).unwrap_or_default();
                    items.extend(self.assume(line, inner, depth));
                }
                Keyword::Obtain => match self.obtain(line) {
                    Some(obtain) if depth + obtain.variables.len() < MAX_ASSUMPTIONS => {
                        depth += obtain.variables.len() + 1;
                        items.push(Item::Obtain(obtain));
                    }
                    Some(_) => {
                        self.faults.push((keyword, SketchFault::TooDeep(MAX_ASSUMPTIONS)));
                        is_read = false;
                    }
                    None => is_read = false,
                },
                Keyword::Let => match self.abbreviation(line) {
                    Some((name, meaning)) => {
                        hidden.push((name, self.abbreviations.insert(name, meaning)))
                    }
                    None => is_read = false,
                },
                Keyword::Show => self.faults.push((keyword, SketchFault::Repeated("show"))),
                Keyword::Given => self.faults.push((keyword, SketchFault::AfterShow("given"))),
                Keyword::After => {}
            }
            if !is_read {
                kept.get_or_insert(items.len());
            }
        }
        for (name, earlier) in hidden.into_iter().rev() {
            match earlier {
                Some(meaning) => self.abbreviations.insert(name, meaning),
                None => self.abbreviations.remove(name),
            };
        }
        items.truncate(kept.unwrap_or(items.len()));
        items
    }

    fn assume(&mut self, line: &Line, inner: &[Line], depth: usize) -> Option<Item> {
        self.hints(line);
        let chains = self.formulas(("assume", &line.keyword_bytes), line.body.clone());
        let depth = depth + chains.as_ref().map_or(1, Vec::len);
        if inner.is_empty() && chains.is_some() {
            return self.refuse(line.keyword_bytes.clone(), SketchFault::NoBlock);
        } else if depth > MAX_ASSUMPTIONS {
            return self.refuse(line.keyword_bytes.clone(), SketchFault::TooDeep(MAX_ASSUMPTIONS));
        }
        let block = self.block(inner, depth);
        let assumptions = chains?.iter().map(|chain| chain.formula).collect();
        Some(Item::Assume { assumptions, bytes: self.trimmed(line.body.clone()), block })
    }

    fn obtain(&mut self, line: &Line) -> Option<Obtain> {
        let (hints, with) = (self.hints(line), self.find_word(&line.body, "with"));
        let first = line.body.start..with.as_ref().map_or(line.body.end, |with| with.start);
        let variables = self.obtained_variables(line, first);
        let conditions = with.map(|with| self.formulas(("with", &with), with.end..line.body.end));
        let (mut variables, bytes) = (variables?, self.trimmed(line.body.clone()));
        let theory = self.notation.theory;
        let condition = match (conditions, variables.last_mut()) {
            (Some(chains), _) => {
                let Some(and) = theory.find_constructor(r"wff ( wff0 /\ wff1 )") else {
                    return self.refuse(bytes, SketchFault::Lacks(r"/\"));
                };
                let formulas = chains?.into_iter().map(|chain| chain.formula);
                formulas.reduce(|a, b| self.notation.build(self.terms, and, &[a, b]))?
            }
            // Without `with`, the condition is that the last variable lies in its set.
            (None, Some((variable, set @ Some(_)))) => {
                let member = theory.find_constructor("wff class0 e. class1")?;
                self.notation.build(self.terms, member, &[*variable, set.take()?])
            }
            (None, _) => return self.refuse(bytes, SketchFault::BadObtain),
        };
        Some(Obtain { variables, condition, bytes, hints })
    }

    /// Reads `x e. A, y e. B`, or `x, y`.
    fn obtained_variables(
        &mut self,
        line: &Line,
        bytes: Bytes,
    ) -> Option<Vec<(TermId, Option<TermId>)>> {
        let (notation, keyword) = (self.notation, ("obtain", &line.keyword_bytes));
        let names = words(self.text, bytes.clone(), &[',']);
        let mut variables = Vec::new();
        if names
            .iter()
            .all(|name| notation.variable(self.terms, &self.text[name.clone()]).is_some())
        {
            for (bytes, variable) in self.variable_list(bytes, keyword)? {
                self.note_variables(variable);
                variables.push((bytes, notation.as_class(self.terms, variable), None));
            }
        } else {
            let member =
                notation.theory.find_constructor("wff class0 e. class1").map(Head::Constructor);
            for Chain { formula, bytes, .. } in self.formulas(keyword, bytes)? {
                let Some([variable, set]) = member.and_then(|head| self.terms.pair(formula, head))
                else {
                    return self.refuse(bytes, SketchFault::BadObtain);
                };
                variables.push((bytes, variable, Some(set)));
            }
        }
        let mut seen = FxHashSet::default();
        for (bytes, class, _) in &variables {
            let is_variable =
                matches!(self.terms[notation.as_variable(self.terms, *class)].head, Head::Rigid(_));
            let is_class = Some(notation.theory.sort_of(self.terms, *class)) == notation.class;
            if !is_variable || !is_class || !seen.insert(*class) {
                return self.refuse(bytes.clone(), SketchFault::BadObtain);
            }
        }
        Some(variables.into_iter().map(|(_, variable, set)| (variable, set)).collect())
    }

    /// Reads a `let` after `show`: a name, perhaps parameters, `=` or `<->`, and the meaning.
    fn abbreviation(&mut self, line: &Line) -> Option<(&'a str, Abbreviation)> {
        self.hints(line);
        let (text, notation, body) = (self.text, self.notation, self.trimmed(line.body.clone()));
        if let Some(depend) = self.find_word(&body, "depend") {
            return self.refuse(depend, SketchFault::AfterShow("depend on"));
        }
        let signs =
            ["=", "<->"].map(|sign| Some((body.start + text[body.clone()].find(sign)?, sign)));
        let Some((at, sign)) = signs.into_iter().flatten().min() else {
            return self.refuse(body, SketchFault::BadLet);
        };
        let (mut name, mut parameters) = (text[body.start..at].trim(), Vec::new());
        if notation.variable(self.terms, name).is_none()
            && let Some((function, list)) =
                name.strip_suffix(')').and_then(|it| it.rsplit_once('('))
        {
            name = function;
            for (_, variable) in
                self.variable_list(bytes_of(text, list), ("let", &line.keyword_bytes))?
            {
                parameters.push(notation.as_class(self.terms, variable));
            }
        }
        let variable = notation.variable(self.terms, name);
        let is_word = name.starts_with(char::is_alphabetic)
            && name.bytes().all(|it| it.is_ascii_alphanumeric());
        let is_class =
            |&term: &TermId| Some(notation.theory.sort_of(self.terms, term)) == notation.class;
        if notation.is_constant(name) || variable.is_some_and(|it| self.stated.contains(it)) {
            return self.refuse(bytes_of(text, name), SketchFault::NameTaken(name.into()));
        } else if (variable.is_none() && !is_word) || !parameters.iter().all(is_class) {
            return self.refuse(body, SketchFault::BadLet);
        }
        let meaning = at + sign.len()..body.end;
        let read = self.reader(&meaning).read_any();
        match read {
            Ok((sort, term)) => {
                self.note_variables(term);
                Some((name, Abbreviation { sort, parameters, term }))
            }
            Err(misread) => self.misread(meaning.start, misread),
        }
    }
}
