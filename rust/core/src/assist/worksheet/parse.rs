//! Splits a worksheet into items, and each step into its fields.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{
    Checked, Dialect, Location, Word, Worksheet, WorksheetFaults, WorksheetStep, work_prefix,
};
use crate::database::{Database, Source};

/// The words of each item. An item starts in the first column, and indented lines continue it.
fn items(text: &str) -> Vec<Vec<Word>> {
    let mut items = Vec::<Vec<Word>>::new();
    for word in text.split_ascii_whitespace() {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        match items.last_mut().filter(|_| !text[..start].ends_with(['\n', '\r'])) {
            Some(item) => item.push(start..start + word.len()),
            None => items.push(std::iter::once(start..start + word.len()).collect()),
        }
    }
    items
}

/// The parts of `word` between each `separator`.
fn split(text: &str, word: &Word, separator: char) -> Vec<Word> {
    let mut start = word.start;
    let part = |part: &str| {
        let range = start..start + part.len();
        start = range.end + 1;
        range
    };
    text[word.clone()].split(separator).map(part).collect()
}

impl Worksheet {
    /// Reads `text`, the content of the file at `path`. `database` tells labels from step names.
    pub fn parse(database: &Database, path: &Path, text: String) -> Checked<Self> {
        let mut faults = WorksheetFaults::new();
        let worksheet = Self::parse_around_faults(database, path, text, &mut faults);
        faults.into_iter().next().map_or(worksheet, Err)
    }

    /// The same, but an item with a fault is only noted and left out.
    pub(super) fn parse_around_faults(
        database: &Database,
        path: &Path,
        text: String,
        faults: &mut WorksheetFaults,
    ) -> Checked<Self> {
        let items = items(&text);
        let source = Source::new(path.to_owned(), text.clone().into());
        let (theorem, location, steps, goal, disjoint, description, proof, end) =
            Default::default();
        let dialect = dialect(&text, &items);
        let mut sheet = Self {
            source,
            text,
            dialect,
            theorem,
            location,
            steps,
            goal,
            disjoint,
            description,
            proof,
            end,
        };
        let mut names = FxHashSet::default();
        let mut wanted = None;
        // A `qed` that the text leaves out goes after its last step or header.
        let mut last_step_end = 0;
        for item in &items {
            let first = &item[0];
            let rest = &item[1..];
            let end = item[item.len() - 1].end;
            match sheet.word(first) {
                "$)" => {
                    sheet.end = Some(first.start);
                    break;
                }
                "$getproof" => wanted = wanted.or(rest.first().cloned()),
                "SearchSymbols:" | "SearchComment:" => {}
                comment if comment.starts_with('*') => {
                    sheet.description.get_or_insert(first.start..end);
                }
                directive if directive.starts_with('$') => {
                    faults.extend(sheet.read_directive(first, rest).err());
                }
                _ => {
                    let step = sheet.refuse_keywords(item);
                    match step.and_then(|()| sheet.read_step(database, first, rest, &mut names)) {
                        Ok(step) => sheet.steps.push(step),
                        Err(fault) => faults.push(fault),
                    }
                    last_step_end = end;
                }
            }
            last_step_end =
                if sheet.steps.is_empty() && sheet.proof.is_none() { end } else { last_step_end };
        }
        if sheet.steps.is_empty() {
            sheet.theorem = sheet.theorem.take().or(wanted);
        }
        sheet.name_steps(&names);
        sheet.goal = sheet.find_goal(database, last_step_end)?;
        Ok(sheet)
    }

    fn read_directive(&mut self, keyword: &Word, rest: &[Word]) -> Checked<()> {
        let end = rest.last().unwrap_or(keyword).end;
        match (self.word(keyword), rest) {
            ("$(", _) => return self.read_header(keyword, rest),
            ("$theorem", [] | [_]) => return self.set_theorem(keyword, rest.first().cloned()),
            ("$theorem", [_, extra, ..]) => return Err(self.unexpected(extra, "only one label")),
            ("$=", _) => self.proof = Some(keyword.start..end),
            ("$.", []) if self.proof.is_some() => {
                self.proof.iter_mut().for_each(|proof| proof.end = end)
            }
            ("$d", _) => {
                let closed = rest.last().is_some_and(|last| self.word(last) == "$.");
                let variables = &rest[..rest.len() - usize::from(closed)];
                if variables.len() < 2 {
                    return Err(self.error(keyword, "`$d` needs at least two variables"));
                }
                self.refuse_keywords(variables)?;
                self.disjoint.push(variables.to_vec());
            }
            // These keywords only instruct the editor. A written step may cite any earlier lemma here anyway.
            ("$allowdiscouraged" | "$allowincomplete" | "$m", _) => {}
            (locate, _) if locate.starts_with("$locateafter") => {
                let value = rest.first().cloned().unwrap_or(end..end);
                if let Some(extra) = rest.get(1) {
                    return Err(self.unexpected(extra, "only one place"));
                }
                self.location = Some(Location { keyword: keyword.clone(), value });
            }
            ("$axiom" | "$header" | "$c" | "$v" | "$f", _) => {
                let message =
                    "this adds something other than a theorem, so there is no proof to find";
                return Err(self.error(keyword, message));
            }
            _ => return Err(self.unexpected(keyword, "a step, a comment or an editor's keyword")),
        }
        Ok(())
    }

    /// Reads mmj2's header.
    fn read_header(&mut self, opening: &Word, words: &[Word]) -> Checked<()> {
        let field = |name: &str| {
            let at = words.iter().position(|word| self.word(word).starts_with(name))?;
            let keyword = words[at].start..words[at].start + name.len();
            let attached = Some(keyword.end..words[at].end).filter(|value| !value.is_empty());
            let next = words.get(at + 1).filter(|next| !self.word(next).contains('=')).cloned();
            let value = attached.or(next).filter(|value| self.word(value) != "?")?;
            Some(Location { keyword, value })
        };
        if !words.iter().map(|word| self.word(word)).take(2).eq(["<MM>", "<PROOF_ASST>"]) {
            let advice = "in a worksheet a comment starts with `*`, and `$(` only opens the header \
                `$( <MM> <PROOF_ASST> THEOREM=label LOC_AFTER=?`";
            return Err(self.error(opening, advice));
        }
        let theorem = field("THEOREM=");
        let location = field("LOC_AFTER=");
        self.location = location;
        self.set_theorem(opening, theorem.map(|field| field.value))
    }

    fn set_theorem(&mut self, keyword: &Word, label: Option<Word>) -> Checked<()> {
        self.refuse_keywords(label.as_slice())?;
        if let (Some(old), Some(new)) = (&self.theorem, &label)
            && self.word(old) != self.word(new)
        {
            return Err(self.error(keyword, "a worksheet can hold only one theorem"));
        }
        self.theorem = self.theorem.take().or(label);
        Ok(())
    }

    fn refuse_keywords(&self, words: &[Word]) -> Checked<()> {
        let is_keyword = |word: &str| word.contains('$') && work_prefix(word).is_none();
        let keyword = words.iter().find(|word| is_keyword(self.word(word)));
        match keyword {
            None => Ok(()),
            Some(word) if self.word(word) == "$(" => {
                Err(self.error(word, "in a worksheet a comment is a line that starts with `*`"))
            }
            Some(word) => Err(self.error(word, "`$` may not stand here in a worksheet")),
        }
    }

    /// Reads one step, and adds its name to `names`.
    fn read_step(
        &self,
        database: &Database,
        prefix: &Word,
        formula: &[Word],
        names: &mut FxHashSet<String>,
    ) -> Checked<WorksheetStep> {
        let is_reference = |word: &Word| {
            let label = database.lookup(self.word(word));
            self.word(word).starts_with('#')
                || label.is_some_and(|label| !database[label].is_hypothesis())
        };
        let is_list = |word: &Word| {
            let list = self.word(word);
            list.contains([',', '?']) || names.contains(list) && !is_reference(word)
        };
        let unmarked = prefix.start + usize::from(self.word(prefix).starts_with('!'))..prefix.end;
        let none = || prefix.end..prefix.end;
        let (mut name, list, reference) = match split(&self.text, &unmarked, ':').as_slice() {
            [name, list, reference] => (name.clone(), list.clone(), reference.clone()),
            [name, list] if is_list(list) => (name.clone(), list.clone(), none()),
            [name, reference] => (name.clone(), none(), reference.clone()),
            [only] if is_reference(only) && self.dialect != Dialect::Mmt1 => {
                (none(), none(), only.clone())
            }
            [name] if self.word(name).chars().all(char::is_alphanumeric) => {
                (name.clone(), none(), none())
            }
            _ => {
                let advice = "expected `step:hyps:ref`; indent a line that continues a step";
                return Err(self.error(prefix, advice));
            }
        };
        let is_hypothesis = self.word(&name).starts_with('h')
            || self.dialect == Dialect::Mmj2 && self.word(&name).starts_with('H');
        name.start += usize::from(is_hypothesis);
        let text =
            if self.word(&name).eq_ignore_ascii_case("qed") { "qed" } else { self.word(&name) };
        // A filled worksheet writes the name without its marks, and in lists of hypotheses.
        if text == "?" || text.contains([',', '$']) || text.starts_with(['!', '*', '#']) {
            let rule =
                "a step's name may not be `?`, hold `,` or `$`, or start with `!`, `*` or `#`";
            return Err(self.error(&name, rule));
        } else if is_hypothesis && text == "qed" {
            return Err(self.error(prefix, "`qed` cannot be a hypothesis"));
        } else if !text.is_empty() && !names.insert(text.to_owned()) {
            return Err(self.error(prefix, "each step needs a name of its own"));
        }
        let places = split(&self.text, &list, ',').into_iter().filter(|_| !list.is_empty());
        let hypotheses =
            places.map(|word| Some(word).filter(|word| !["", "?"].contains(&self.word(word))));
        let is_open = self.word(&reference).starts_with('?');
        let mut hints = Vec::new();
        if is_open {
            hints = split(&self.text, &(reference.start + 1..reference.end), ',');
            hints.retain(|word| !word.is_empty());
        }
        Ok(WorksheetStep {
            hints,
            prefix: prefix.clone(),
            is_hypothesis,
            name: text.to_owned(),
            hypotheses: hypotheses.collect(),
            reference: if is_open { none() } else { reference },
            formula: formula.to_vec(),
        })
    }

    /// Gives each unnamed step the first number that is free.
    fn name_steps(&mut self, taken: &FxHashSet<String>) {
        let free =
            (1_usize..).map(|number| number.to_string()).filter(|name| !taken.contains(name));
        for (step, name) in self.steps.iter_mut().filter(|step| step.name.is_empty()).zip(free) {
            step.name = name;
        }
    }

    /// The number of the step that states the theorem. A theorem of the database gets a `qed` at
    /// `at` if it lacks one. Outside mmj2, the last step of a scratch proof will do.
    fn find_goal(&mut self, database: &Database, at: usize) -> Checked<usize> {
        if let Some(qed) = self.steps.iter().position(|step| step.name == "qed") {
            return Ok(qed);
        } else if self
            .theorem
            .as_ref()
            .is_some_and(|name| database.lookup(self.word(name)).is_some())
        {
            let prefix = at..at;
            let name = "qed".into();
            let reference = at..at;
            self.steps.push(WorksheetStep {
                prefix,
                is_hypothesis: false,
                name,
                hypotheses: Default::default(),
                reference,
                hints: Default::default(),
                formula: Default::default(),
            });
            return Ok(self.steps.len() - 1);
        }
        let last = self.steps.iter().rposition(|step| !step.is_hypothesis);
        last.filter(|_| self.dialect != Dialect::Mmj2).ok_or_else(|| {
            let place = self.steps.last().map(|step| &step.prefix).or(self.theorem.as_ref());
            self.error(place.unwrap_or(&(0..0)), "a new theorem's last step must be called `qed`")
        })
    }
}

/// mmj2 has a header of its own, and mmt1 has keywords and work variables that yamma lacks.
fn dialect(text: &str, items: &[Vec<Word>]) -> Dialect {
    let is_mmt1 = |word: &Word| {
        let word = &text[word.clone()];
        word.starts_with("$locateafter")
            || word == "$allowincomplete"
            || work_prefix(word).is_some_and(|prefix| prefix.ends_with('$'))
    };
    let mut items = items.iter().filter(|item| !text[item[0].clone()].starts_with('*'));
    if items.clone().any(|item| &text[item[0].clone()] == "$(") {
        Dialect::Mmj2
    } else if items.any(|item| item.iter().any(is_mmt1)) {
        Dialect::Mmt1
    } else {
        Dialect::Yamma
    }
}
