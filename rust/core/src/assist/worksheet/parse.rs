//! Splits a worksheet into items, and each step into its fields.

use std::path::Path;

use super::{Step, Word, Worksheet, WorksheetFault};
use crate::database::{Diagnostic, Source};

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
    /// Reads `text`, the content of the file at `path`.
    pub fn parse(path: &Path, text: String) -> Result<Self, Diagnostic<WorksheetFault>> {
        let mut items = items(&text).into_iter();
        let source = Source::new(path.to_owned(), text.clone().into());
        let (steps, disjoint, after, proof, end) = Default::default();
        let mut sheet = Self { source, text, theorem: 0..0, after, steps, disjoint, proof, end };
        sheet.read_header(&items.next().unwrap_or_default())?;
        for item in items {
            let (first, rest) = (&item[0], &item[1..]);
            match sheet.word(first) {
                comment if comment.starts_with('*') => {}
                "$)" => {
                    sheet.end = Some(first.start);
                    break;
                }
                "$=" => sheet.proof = Some(first.start..item[item.len() - 1].end),
                "$d" if rest.len() < 2 => {
                    return Err(sheet.error(first, "`$d` needs at least two variables"));
                }
                "$d" => {
                    sheet.refuse_keywords(rest)?;
                    sheet.disjoint.push(rest.to_vec());
                }
                _ => {
                    sheet.refuse_keywords(&item)?;
                    let step = sheet.read_step(first, rest)?;
                    sheet.steps.push(step);
                }
            }
        }
        if !sheet.has_qed() {
            let last = sheet.steps.last().map_or(&sheet.theorem, |step| &step.prefix);
            return Err(sheet.error(last, "the last step must be called `qed`"));
        }
        Ok(sheet)
    }

    fn has_qed(&self) -> bool {
        self.steps.last().is_some_and(|step| self.word(&step.name) == "qed" && !step.is_hypothesis)
    }

    fn refuse_keywords(&self, words: &[Word]) -> Result<(), Diagnostic<WorksheetFault>> {
        let keyword = words.iter().find(|word| self.word(word).contains('$'));
        keyword
            .map_or(Ok(()), |word| Err(self.error(word, "`$` may not stand here in a worksheet")))
    }

    fn read_header(&mut self, words: &[Word]) -> Result<(), Diagnostic<WorksheetFault>> {
        let field = |name: &str| {
            let word = words.iter().find(|word| self.word(word).starts_with(name))?;
            Some(word.start + name.len()..word.end)
                .filter(|value| !["", "?"].contains(&self.word(value)))
        };
        let opens =
            words.iter().map(|word| self.word(word)).take(3).eq(["$(", "<MM>", "<PROOF_ASST>"]);
        let (theorem, after) = (field("THEOREM=").filter(|_| opens), field("LOC_AFTER="));
        let advice = "a worksheet starts with `$( <MM> <PROOF_ASST> THEOREM=label LOC_AFTER=?`";
        self.theorem =
            theorem.ok_or_else(|| self.error(words.first().unwrap_or(&(0..0)), advice))?;
        self.after = after;
        self.refuse_keywords(std::slice::from_ref(&self.theorem))
    }

    fn read_step(
        &self,
        prefix: &Word,
        formula: &[Word],
    ) -> Result<Step, Diagnostic<WorksheetFault>> {
        let none = prefix.end..prefix.end;
        let (mut name, hypotheses, reference) = match &split(&self.text, prefix, ':')[..] {
            [name, hypotheses, reference] => (name.clone(), hypotheses.clone(), reference.clone()),
            [name, reference] => (name.clone(), none, reference.clone()),
            [name]
                if self.word(name).trim_start_matches('!').chars().all(char::is_alphanumeric) =>
            {
                (name.clone(), none.clone(), none)
            }
            _ => {
                return Err(self.error(
                    prefix,
                    "expected `step:hyps:ref`; indent a line that continues a step",
                ));
            }
        };
        name.start += usize::from(self.word(&name).starts_with('!'));
        let is_hypothesis = self.word(&name).starts_with('h');
        name.start += usize::from(is_hypothesis);
        // A filled worksheet writes the name without its marks, and in lists of hypotheses.
        let text = self.word(&name);
        if text == "?" || text.contains(',') || text.starts_with(['!', '*']) {
            let lemma = "a step's name may not be `?`, hold a comma, or start with `!` or `*`";
            return Err(self.error(&name, lemma));
        } else if self.has_qed() {
            return Err(self.error(prefix, "no step may follow `qed`"));
        } else if name.is_empty()
            || self.steps.iter().any(|step| self.word(&step.name) == self.word(&name))
        {
            return Err(self.error(prefix, "each step needs a name of its own"));
        }
        let mut hypotheses = split(&self.text, &hypotheses, ',');
        hypotheses.retain(|word| !["", "?"].contains(&self.word(word)));
        Ok(Step {
            prefix: prefix.clone(),
            is_hypothesis,
            name,
            hypotheses,
            reference,
            formula: formula.to_vec(),
        })
    }
}
