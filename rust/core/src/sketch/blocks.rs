//! Reads the lines after `show`, and groups them into blocks by their indents.

use rustc_hash::FxHashSet;

use super::lines::{Keyword, SketchLine, bytes_of, words};
use super::parse::{BlockItem, Obtain, SketchParser};
use super::{Bytes, SketchFault};
use crate::notation::{Abbreviation, RelationChain};
use crate::term::{Head, TermId};

/// The most assumptions that may be in force at one step. Each step repeats them all.
const MAX_ASSUMPTIONS: usize = 100;

impl<'a> SketchParser<'a> {
    /// The items of some lines, around which `depth` assumptions are in force.
    pub fn block(&mut self, mut lines: &[SketchLine], mut depth: usize) -> Vec<BlockItem> {
        let mut items = Vec::new();
        let mut hidden = Vec::new();
        let values = self.values.clone();
        // After a faulty `let` or `obtain`, the steps would not say what their author means.
        let mut kept = None;
        while let Some(line) = lines.split_off_first() {
            let keyword = line.keyword_bytes.clone();
            let mut is_read = true;
            match line.keyword {
                Keyword::Have => {
                    items.extend(self.claims(line).into_iter().flatten().map(BlockItem::Have))
                }
                Keyword::Assume => {
                    let count = lines.iter().take_while(|inner| inner.indent > line.indent).count();
                    let inner = lines.split_off(..count).unwrap_or_default();
                    items.extend(self.assume(line, inner, depth));
                }
                Keyword::Obtain => match self.obtain(line) {
                    Some(obtain) if depth + obtain.variables.len() < MAX_ASSUMPTIONS => {
                        depth += obtain.variables.len() + 1;
                        items.push(BlockItem::Obtain(obtain));
                    }
                    Some(_) => {
                        self.faults.push((keyword, SketchFault::TooDeep(MAX_ASSUMPTIONS)));
                        is_read = false;
                    }
                    None => is_read = false,
                },
                Keyword::Let => match self.abbreviation(line) {
                    Some((name, meaning)) => hidden.push((name, self.define(name, meaning))),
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
        self.values = values;
        items.truncate(kept.unwrap_or(items.len()));
        items
    }

    /// Gives `name` a meaning, and returns the abbreviation that this hides.
    fn define(&mut self, name: &str, meaning: Abbreviation) -> Option<Abbreviation> {
        let notation = self.notation;
        let variable = notation
            .variable(self.terms, name)
            .filter(|&it| notation.is_set_variable(self.terms, it));
        let is_value = meaning.parameters.is_empty() && Some(meaning.sort) == notation.class;
        let Some(variable) = variable.filter(|_| is_value) else {
            return self.abbreviations.insert(name, meaning);
        };
        let class = notation.as_class(self.terms, variable);
        self.values.retain(|pair| pair[0] != class);
        self.values.push([class, meaning.term]);
        self.abbreviations.remove(name)
    }

    fn assume(
        &mut self,
        line: &SketchLine,
        inner: &[SketchLine],
        depth: usize,
    ) -> Option<BlockItem> {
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
        Some(BlockItem::Assume { assumptions, bytes: self.trimmed(line.body.clone()), block })
    }

    fn obtain(&mut self, line: &SketchLine) -> Option<Obtain> {
        let hints = self.hints(line);
        let with = self.find_word(&line.body, "with");
        let first = line.body.start..with.as_ref().map_or(line.body.end, |with| with.start);
        let variables = self.obtained_variables(line, first);
        let conditions = with.map(|with| self.formulas(("with", &with), with.end..line.body.end));
        let mut variables = variables?;
        let bytes = self.trimmed(line.body.clone());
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
        line: &SketchLine,
        bytes: Bytes,
    ) -> Option<Vec<(TermId, Option<TermId>)>> {
        let notation = self.notation;
        let keyword = ("obtain", &line.keyword_bytes);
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
            for RelationChain { formula, bytes, .. } in self.formulas(keyword, bytes)? {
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
    fn abbreviation(&mut self, line: &SketchLine) -> Option<(&'a str, Abbreviation)> {
        self.hints(line);
        let text = self.text;
        let notation = self.notation;
        let body = self.trimmed(line.body.clone());
        if let Some(depend) = self.find_word(&body, "depend") {
            return self.refuse(depend, SketchFault::AfterShow("depend on"));
        }
        let signs =
            ["=", "<->"].map(|sign| Some((body.start + text[body.clone()].find(sign)?, sign)));
        let Some((at, sign)) = signs.into_iter().flatten().min() else {
            return self.refuse(body, SketchFault::BadLet);
        };
        let mut name = text[body.start..at].trim();
        let mut parameters = Vec::new();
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
        if notation.is_constant(name) || variable.is_some_and(|it| self.stated.free.contains(&it)) {
            return self.refuse(bytes_of(text, name), SketchFault::NameTaken(name.into()));
        } else if (variable.is_none() && !is_word) || !parameters.iter().all(is_class) {
            return self.refuse(body, SketchFault::BadLet);
        }
        let meaning = at + sign.len()..body.end;
        let read = self.reader(&meaning).read_any();
        match read {
            Ok((sort, term)) => {
                // A parameter hides a value of the same name.
                let values = self.values.clone();
                self.values.retain(|pair| !parameters.contains(&pair[0]));
                let term = self.finished(term, &meaning);
                self.values = values;
                Some((name, Abbreviation { sort, parameters, term: term? }))
            }
            Err(misread) => self.misread(meaning.start, misread),
        }
    }
}
