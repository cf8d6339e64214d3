//! Breaks a compressed proof into lines, as the reference program `metamath` does when it saves one.

const WIDTH: usize = 79;
/// The least that a line holds after its indent, however deep that is.
const NARROWEST: usize = 4;

/// How many characters fit on a line after `indent`.
pub(super) fn line_width(indent: usize) -> usize {
    WIDTH.saturating_sub(indent).max(NARROWEST)
}

/// The lines of `proof` and its closing `$.`, each indented by `indent` spaces.
pub fn layout(proof: &str, indent: usize) -> Vec<String> {
    let (labels, letters) =
        proof.rfind(") ").map_or((proof, ""), |at| (&proof[..=at], &proof[at + 2..]));
    let mut lines = Lines { width: line_width(indent), lines: Vec::new() };
    match labels.split_whitespace().collect::<Vec<_>>()[..] {
        ["(", ")"] => lines.add_word("(  )"),
        ref words => words.iter().for_each(|word| lines.add_word(word)),
    }
    let mut parts = lines.parts(letters);
    let parted;
    if looks_obsolete(&parts) {
        parted = part_obsolete_letters(letters);
        parts = lines.parts(&parted);
    }
    for part in parts.into_iter().chain(["$."]) {
        lines.add_word(part);
    }
    let margin = " ".repeat(WIDTH - lines.width);
    lines.lines.into_iter().map(|line| margin.clone() + &line).collect()
}

/// Whether `metamath` would take these lines of letters for an obsolete format, and so misread
/// their numbers. It does when they hold `UV` and no `UU`, which takes unused hypotheses.
pub(super) fn looks_obsolete(lines: &[&str]) -> bool {
    let hold = |letters| lines.iter().any(|line| line.contains(letters));
    hold("UV") && !hold("UU")
}

/// The same numbers without a `UV`, since white space may stand inside a number.
pub(super) fn part_obsolete_letters(letters: &str) -> String {
    letters.replace("UV", "U V")
}

struct Lines {
    width: usize,
    lines: Vec<String>,
}

impl Lines {
    /// How long a word may be to join the last line.
    fn room(&self) -> usize {
        self.lines.last().map_or(0, |line| self.width.saturating_sub(line.len() + 1))
    }

    fn add_word(&mut self, word: &str) {
        let fits = word.len() <= self.room();
        match self.lines.last_mut() {
            Some(line) if fits => line.extend([" ", word]),
            _ => self.lines.push(word.to_owned()),
        }
    }

    /// Cuts `letters`, which may break anywhere, to fill the last line and then each new one.
    fn parts<'a>(&self, mut letters: &'a str) -> Vec<&'a str> {
        let mut parts = Vec::new();
        let mut room = self.room();
        while !letters.is_empty() {
            let (part, rest) = letters.split_at(letters.ceil_char_boundary(room));
            parts.extend(Some(part.trim()).filter(|part| !part.is_empty()));
            (letters, room) = (rest.trim_start(), self.width);
        }
        parts
    }
}
