//! Splits text into tokens and skips comments.

use std::ops::Range;

use super::Fault;

/// A fault and the bytes that it concerns, in the text being read.
pub type Located = (Range<usize>, Fault);

/// Finds the first byte that Metamath does not allow.
pub fn check_bytes(text: &[u8]) -> Result<(), Located> {
    let legal = |byte: &u8| matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r' | 0x0C);
    if [&b"\xEF\xBB\xBF"[..], b"\xFF\xFE", b"\xFE\xFF"].iter().any(|mark| text.starts_with(mark)) {
        return Err((0..1, Fault::ByteOrderMark));
    }
    // Without an early exit the compiler vectorises the common case.
    if text.iter().fold(true, |all, byte| all & legal(byte)) {
        return Ok(());
    }
    let at = text.iter().take_while(|byte| legal(byte)).count();
    Err((at..at + 1, Fault::IllegalByte(text[at])))
}

/// Reads text that [`check_bytes`] accepts, where every byte up to a space is white.
pub struct Lexer<'a> {
    pub text: &'a [u8],
    pub at: usize,
    /// Where the comment just before the latest token starts.
    pub comment: Option<usize>,
    /// The text after `$j` in each comment passed that starts with it.
    pub directives: Vec<Range<usize>>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, comment: None, directives: Vec::new() }
    }

    /// The next token outside comments.
    #[inline]
    pub fn token(&mut self) -> Result<Option<Range<usize>>, Located> {
        self.comment = None;
        while let Some(word) = self.word() {
            if &self.text[word.clone()] != b"$(" {
                return Ok(Some(word));
            }
            self.comment = Some(word.start);
            self.skip_comment(word)?;
        }
        Ok(None)
    }

    /// Moves to the next token that holds a `$`.
    pub fn skip_to_dollar(&mut self) {
        let rest = &self.text[self.at..];
        let before = &rest[..memchr::memchr(b'$', rest).unwrap_or(rest.len())];
        self.at += before.iter().rposition(|&byte| byte <= b' ').unwrap_or(0);
    }

    #[inline]
    fn word(&mut self) -> Option<Range<usize>> {
        let start = self.at + self.text[self.at..].iter().position(|&byte| byte > b' ')?;
        self.at = start + self.text[start..].iter().take_while(|&&byte| byte > b' ').count();
        Some(start..self.at)
    }

    fn skip_comment(&mut self, opening: Range<usize>) -> Result<(), Located> {
        let mut directive = None;
        loop {
            self.skip_to_dollar();
            let word = self.word().ok_or((opening.clone(), Fault::UnclosedComment))?;
            match &self.text[word.clone()] {
                b"$)" => {
                    self.directives.extend(directive.map(|start| start..word.start));
                    return Ok(());
                }
                b"$j" if self.text[opening.end..word.start].trim_ascii().is_empty() => {
                    directive = Some(word.end);
                }
                text if text.windows(2).any(|pair| pair == b"$(" || pair == b"$)") => {
                    return Err((word, Fault::BadComment));
                }
                _ => {}
            }
        }
    }
}
