//! Says why a text has no reading. The fault is at the furthest place that any reading reached.

use super::{Misread, NotationFault, NotationReader};

impl NotationReader<'_> {
    pub(super) fn stopping_place(&mut self) -> Misread {
        let text = self.lexer.text;
        let mut at = self.furthest;
        if at == text.len() {
            if let Some(open) = unclosed_bracket(text) {
                return Misread { bytes: open..open + 1, fault: NotationFault::Unclosed };
            } else if self.notation.class.is_some_and(|class| self.whole(class).is_some()) {
                return self.about_everything(NotationFault::NotAFormula);
            }
        }
        // In `2 x = 1`, reading gets as far as `=` only by taking `x` for an operation.
        if at == text.len() || !self.lexer.tokens(at).is_empty() {
            at = self.juxtaposed.get(&at).copied().unwrap_or(at);
        }
        if at == text.len() {
            let end = text.trim_end().len();
            return Misread { bytes: end..end, fault: NotationFault::Unfinished };
        }
        let is_digit = |character: char| character.is_ascii_digit();
        let number = text[..at].trim_end_matches(|it| is_digit(it) || it == '.').len();
        let length = text[number..].find(|it| !is_digit(it) && it != '.');
        let digits = &text[number..length.map_or(text.len(), |length| number + length)];
        if digits.split('.').count() == 2
            && digits.starts_with(is_digit)
            && digits.ends_with(is_digit)
        {
            let bytes = number..number + digits.len();
            return Misread { bytes, fault: NotationFault::BadNumeral(digits.to_owned()) };
        }
        // In `x = -. y`, reading gets into the symbol `-.` by taking `-` for a sign.
        if at > 0
            && text.is_char_boundary(at - 1)
            && self.lexer.tokens(at - 1).iter().any(|it| it.text.len() > 1)
        {
            at -= usize::from(self.lexer.tokens(at).is_empty());
        }
        let (word, fault) = self.fault_at(at);
        Misread { bytes: at..at + word.len(), fault: fault(word.replace(char::is_control, "?")) }
    }

    /// The word at `at`, and what is wrong with it.
    fn fault_at(&self, at: usize) -> (&str, fn(String) -> NotationFault) {
        let (before, rest) = self.lexer.text.split_at(at);
        let spaced = rest.split_whitespace().next().unwrap_or(rest);
        let letters = spaced.split(|it: char| !it.is_alphanumeric()).next().unwrap_or(spaced);
        let is_hidden = |word: &&str| {
            self.notation.theory.database.symbol(word).is_some()
                && !self.notation.symbols.contains_key(*word)
        };
        if let Some(word) = [spaced, letters].into_iter().find(is_hidden) {
            return (word, NotationFault::HiddenSymbol);
        }
        let follows_term =
            before.trim_end().ends_with(|it: char| it.is_alphanumeric() || it == ')');
        match self.lexer.tokens(at).first() {
            Some(token) if follows_term && (token.text == "(" || token.text == letters) => {
                (token.text, NotationFault::Juxtaposed)
            }
            Some(token) => (token.text, NotationFault::Unexpected),
            None if letters.is_empty() => {
                (&rest[..rest.ceil_char_boundary(1)], NotationFault::UnknownSymbol)
            }
            None if letters.bytes().all(|byte| byte.is_ascii_digit()) => {
                (letters, NotationFault::BadNumeral)
            }
            None if letters.starts_with(|it: char| it.is_ascii_digit()) => {
                (letters, NotationFault::Juxtaposed)
            }
            None => (letters, NotationFault::UnknownSymbol),
        }
    }
}

/// The place of the last round bracket that is opened and not closed.
fn unclosed_bracket(text: &str) -> Option<usize> {
    let mut open = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' if !text[at..].starts_with("(,]") => open.push(at),
            b')' if !text[..at].ends_with("[,") => _ = open.pop(),
            _ => {}
        }
    }
    open.pop()
}
