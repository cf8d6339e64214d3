//! Cuts a sketch into theorems, and those into lines. It needs no database.

use super::{Bytes, SketchFault, SketchFaults};

/// A tab moves on to the next multiple of this many columns.
const TAB: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyword {
    After,
    Let,
    Given,
    Show,
    Have,
    Assume,
    Obtain,
}

const KEYWORDS: [(Keyword, &str); 7] = [
    (Keyword::After, "after"),
    (Keyword::Let, "let"),
    (Keyword::Given, "given"),
    (Keyword::Show, "show"),
    (Keyword::Have, "have"),
    (Keyword::Assume, "assume"),
    (Keyword::Obtain, "obtain"),
];

impl Keyword {
    pub fn name(self) -> &'static str {
        KEYWORDS[self as usize].1
    }
}

/// A line that starts with a keyword, together with those that continue it.
pub(super) struct SketchLine {
    pub keyword: Keyword,
    pub keyword_bytes: Bytes,
    pub indent: usize,
    /// What follows the keyword.
    pub body: Bytes,
    /// The labels after each `using`.
    pub hints: Vec<Hint>,
}

/// A lemma to try.
#[derive(Clone)]
pub(super) struct Hint {
    pub label: String,
    pub bytes: Bytes,
}

/// A theorem whose formulas have not been read.
pub(super) struct UnreadTheorem {
    pub bytes: Bytes,
    pub label: Bytes,
    pub description: String,
    pub lines: Vec<SketchLine>,
    /// Whether a line before `show` has no keyword, so that a hypothesis may be lost.
    pub is_incomplete: bool,
}

struct Splitter<'a> {
    text: &'a str,
    /// The text with spaces in the place of comments and of `using` clauses.
    clean: Vec<u8>,
    outlines: Vec<UnreadTheorem>,
    /// The indent of the latest line, if that has a fault. What is indented below it is not read.
    skipped: Option<usize>,
    faults: &'a mut SketchFaults,
}

/// The text with only formulas in the bodies of its lines, and its theorems.
pub(super) fn split(text: &str, faults: &mut SketchFaults) -> (String, Vec<UnreadTheorem>) {
    let mut splitter =
        Splitter { text, clean: text.into(), outlines: Vec::new(), skipped: None, faults };
    let mut at = text.len() - text.trim_start_matches('\u{FEFF}').len();
    while at < text.len() {
        at = splitter.read_line(at) + 1;
    }
    if splitter.outlines.is_empty() && splitter.faults.is_empty() {
        splitter.faults.push((0..0, SketchFault::NoTheorem));
    }
    let clean = String::from_utf8(splitter.clean).expect("only whole characters were blanked");
    (clean, splitter.outlines)
}

/// The parts of `text[bytes]` between spaces and any of `separators`.
pub(super) fn words(text: &str, bytes: Bytes, separators: &[char]) -> Vec<Bytes> {
    let parts = text[bytes].split(|it: char| it.is_whitespace() || separators.contains(&it));
    parts.filter(|part| !part.is_empty()).map(|part| bytes_of(text, part)).collect()
}

/// Where `part`, a slice of `text`, stands in it.
pub(super) fn bytes_of(text: &str, part: &str) -> Bytes {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

impl Splitter<'_> {
    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(['\n', '\r']).map_or(self.text.len(), |length| at + length)
    }

    /// Reads the line at `start`, and returns its end. A description may take several lines.
    fn read_line(&mut self, start: usize) -> usize {
        let text = self.text;
        let end = self.line_end(start);
        let content = text[start..end].find("//").map_or(end, |length| start + length);
        let words = words(text, start..content, &[]);
        let Some(first) = words.first().cloned() else {
            self.clean[content..end].fill(b' ');
            return end;
        };
        let word = &text[first.clone()];
        let next_column =
            |column: usize, it| if it == '\t' { (column / TAB + 1) * TAB } else { column + 1 };
        let indent = text[start..first.start].chars().fold(0, next_column);
        let last = words[words.len() - 1].end;
        if word == "theorem" {
            return self.read_heading(&words, end);
        } else if word.starts_with('"')
            && self.outlines.last().is_some_and(|it| it.lines.is_empty())
        {
            return self.read_description(first.start);
        }
        self.clean[content..end].fill(b' ');
        let Some(outline) = self.outlines.last_mut() else {
            if self.faults.is_empty() {
                self.faults.push((first, SketchFault::NoTheorem));
            }
            return end;
        };
        outline.bytes.end = last;
        // A word that could be a misspelt keyword continues a line only if it is indented.
        let is_word = word.len() > 2
            && word.chars().all(char::is_alphabetic)
            && !["with", "using"].contains(&word);
        let continues = |other: usize| indent > other || !is_word;
        let keyword = KEYWORDS.iter().find(|entry| entry.1 == word).map(|entry| entry.0);
        if self.skipped.is_some_and(|other| indent > other || (keyword.is_none() && !is_word)) {
            return end;
        } else if let Some(keyword) = keyword {
            let body = first.end..last;
            outline.lines.push(SketchLine {
                keyword,
                keyword_bytes: first,
                indent,
                body,
                hints: Vec::new(),
            });
            self.skipped = None;
        } else if word.starts_with('"') && word.len() > 1 && text[..last].ends_with('"') {
            self.faults.push((first.start..last, SketchFault::MisplacedDescription));
            self.clean[first.start..last].fill(b' ');
            return end;
        } else if let Some(line) = outline.lines.last_mut().filter(|line| continues(line.indent)) {
            line.body.end = last;
        } else {
            self.faults.push((first, SketchFault::NoKeyword));
            self.skipped = Some(indent);
            outline.is_incomplete |= outline.lines.iter().all(|line| line.keyword != Keyword::Show);
            return end;
        }
        self.read_hints(&words);
        end
    }

    /// Moves the labels after `using` from the body of the latest line to its hints.
    fn read_hints(&mut self, line_words: &[Bytes]) {
        let Some(using) = line_words.iter().find(|word| &self.text[(*word).clone()] == "using")
        else {
            return;
        };
        let end = line_words[line_words.len() - 1].end;
        let labels = words(self.text, using.end..end, &[',']);
        if labels.is_empty() {
            self.faults.push((using.clone(), SketchFault::Empty("using")));
        }
        self.clean[using.start..end].fill(b' ');
        let hint = |bytes: Bytes| Hint { label: self.text[bytes.clone()].to_owned(), bytes };
        let line = self.outlines.last_mut().and_then(|outline| outline.lines.last_mut());
        line.expect("the words belong to a line").hints.extend(labels.into_iter().map(hint));
    }

    /// Reads `theorem`, its label and perhaps its description.
    fn read_heading(&mut self, words: &[Bytes], end: usize) -> usize {
        let keyword = &words[0];
        let is_quoted = |word: &Bytes| self.text[word.clone()].starts_with('"');
        let label = words.get(1).filter(|word| !is_quoted(word)).cloned();
        let rest = words.get(if label.is_some() { 2 } else { 1 });
        let label = label.unwrap_or(keyword.end..keyword.end);
        let bytes = keyword.start..label.end;
        self.outlines.push(UnreadTheorem {
            bytes,
            label,
            description: String::new(),
            lines: Vec::new(),
            is_incomplete: false,
        });
        self.skipped = None;
        match rest {
            Some(word) if is_quoted(word) => return self.read_description(word.start),
            Some(word) => self.faults.push((word.clone(), SketchFault::MisplacedDescription)),
            None => {}
        }
        end
    }

    /// Reads from the `"` at `open` to the first one that ends a line. It may hold others, as the
    /// formula `( F " A )` does.
    fn read_description(&mut self, open: usize) -> usize {
        let text = self.text;
        let mut start = open + 1;
        while start < text.len() {
            let end = self.line_end(start);
            let line = &text[start..end];
            if start > open + 1
                && line.starts_with("theorem ")
                && line.split_whitespace().count() == 2
            {
                break;
            }
            let ends_line = |at: &usize| {
                let rest = line[at + 1..].trim_start();
                rest.is_empty() || rest.starts_with("//")
            };
            if let Some(close) = line.match_indices('"').map(|found| found.0).find(ends_line) {
                let outline = self.outlines.last_mut().expect("a description follows a theorem");
                let earlier = outline.description.split_whitespace();
                let words: Vec<_> =
                    earlier.chain(text[open + 1..start + close].split_whitespace()).collect();
                outline.description = words.join(" ");
                outline.bytes.end = start + close + 1;
                return end;
            }
            start = end + 1;
        }
        self.faults.push((open..open + 1, SketchFault::UnclosedDescription));
        self.line_end(open)
    }
}
