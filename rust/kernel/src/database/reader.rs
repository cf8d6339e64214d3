//! Reads statements from tokens, and follows includes.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::lexer::{Lexer, Located, check_bytes};
use super::scope::{ActiveScope, owned};
use super::{Database, Diagnostic, Fault, Kind, Source, Span, Symbol, limits};

type TokenBytes = Range<usize>;

/// Reads `root` and all that it includes.
pub fn read(root: Source) -> Result<Database, Diagnostic> {
    let folder = root.path.parent().unwrap_or(Path::new("")).to_owned();
    let mut seen: FxHashSet<PathBuf> = root.path.canonicalize().into_iter().collect();
    let mut sources = vec![admit(root)?];
    let mut scope = ActiveScope::default();
    // The files being read, innermost last, each with the offset to go on from.
    let mut reading = vec![(0, 0)];
    while let Some((file, at)) = reading.pop() {
        let source = &sources[file as usize];
        let fail = |(range, fault)| Diagnostic::at(source, span(file, range), fault);
        let mut lexer = Lexer::new(&source.text);
        lexer.at = at;
        let mut reader = DatabaseReader { lexer, file, scope: &mut scope, symbols: Vec::new() };
        let include = reader.read_to_include().map_err(fail)?;
        let Lexer { at, directives, .. } = reader.lexer;
        scope.database.directives.extend(directives.into_iter().map(|range| span(file, range)));

        let Some(name) = include else { continue };
        reading.push((file, at));
        let path = locate(&folder, &owned(&source.text[name.clone()]));
        let unreadable = |cause| fail((name.clone(), Fault::unreadable(&path, &cause)));
        if seen.insert(path.canonicalize().map_err(unreadable)?) {
            let used: usize = sources.iter().map(|source| source.text.len()).sum();
            let text = Fault::cap(reading.len(), limits::INCLUDES, "the nested includes")
                .and_then(|()| read_file(&path, limits::BYTES.saturating_sub(used)))
                .map_err(|fault| fail((name, fault)))?;
            reading.push((sources.len() as u32, 0));
            sources.push(admit(Source::new(path, text))?);
        }
    }
    Ok(Database { sources: sources.into(), ..scope.database }.freeze())
}

/// Reads the statements of an overlay into `scope`.
pub fn read_overlay(mut scope: ActiveScope, source: Source) -> Result<Database, Diagnostic> {
    let source = admit(source)?;
    let file = scope.database.sources.len() as u32;
    let lexer = Lexer::new(&source.text);
    let mut reader = DatabaseReader { lexer, file, scope: &mut scope, symbols: Vec::new() };
    let fail = |(range, fault)| Diagnostic::at(&source, span(file, range), fault);
    if let Some(name) = reader.read_to_include().map_err(fail)? {
        return Err(fail(reader.unexpected(name, "a statement in place of an include")));
    }
    scope.database.sources.push(source);
    Ok(scope.database)
}

/// The file that an include names: beside the root file, or else in the working directory, which
/// is where the reference program looks.
fn locate(folder: &Path, name: &str) -> PathBuf {
    let beside = folder.join(name);
    if !beside.exists() && Path::new(name).exists() { name.into() } else { beside }
}

/// A file of at most `room` bytes. A pipe does not state its size, so the reading is bounded too.
pub fn read_file(path: &Path, room: usize) -> Result<Vec<u8>, Fault> {
    let unreadable = |cause| Fault::unreadable(path, &cause);
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size <= room as u64 {
        let mut text = Vec::with_capacity(size as usize);
        if file.take(room as u64 + 1).read_to_end(&mut text).map_err(unreadable)? <= room {
            return Ok(text);
        }
    }
    Err(Fault::FileTooLarge(path.to_owned()))
}

fn admit(source: Source) -> Result<Source, Diagnostic> {
    if source.text.len() > limits::BYTES {
        return Err(Diagnostic::nowhere(Fault::FileTooLarge(source.path)));
    }
    check_bytes(&source.text)
        .map_err(|(range, fault)| Diagnostic::at(&source, span(0, range), fault))?;
    Ok(source)
}

fn span(file: u32, range: TokenBytes) -> Span {
    Span { file, start: range.start as u32, end: range.end as u32 }
}

struct DatabaseReader<'a> {
    lexer: Lexer<'a>,
    file: u32,
    scope: &'a mut ActiveScope,
    symbols: Vec<Symbol>,
}

impl<'a> DatabaseReader<'a> {
    /// Reads to the end of the file, or past an include, whose file name it returns.
    fn read_to_include(&mut self) -> Result<Option<TokenBytes>, Located> {
        while let Some(token) = self.lexer.token()? {
            let in_block = self.scope.open_block().is_some();
            match self.text(&token) {
                b"${" => self
                    .scope
                    .open(span(self.file, token.clone()))
                    .map_err(|fault| (token, fault))?,
                b"$}" => self.scope.close().map_err(|fault| (token, fault))?,
                b"$c" if in_block => return Err((token, Fault::InsideBlock("a $c statement"))),
                b"$[" if in_block => return Err((token, Fault::InsideBlock("an include"))),
                b"$c" => self.declaration(&token, false)?,
                b"$v" => self.declaration(&token, true)?,
                b"$d" => self.disjoint(&token)?,
                b"$[" => {
                    let name = self.word(&token, "a file name")?;
                    self.keyword(&token, b"$]", "`$]`")?;
                    return Ok(Some(name));
                }
                [b'$', ..] => return Err(self.unexpected(token, "a label or a statement")),
                _ => self.labelled(token)?,
            }
        }
        match self.scope.open_block() {
            Some(block) => Err((block.start as usize..block.end as usize, Fault::UnclosedBlock)),
            None => Ok(None),
        }
    }

    fn declaration(&mut self, start: &TokenBytes, variable: bool) -> Result<(), Located> {
        let mut next = Some(self.word(start, "a math symbol")?);
        while let Some(token) = next {
            let name = self.text(&token);
            let place = span(self.file, token.clone());
            self.scope.declare(name, place, variable).map_err(|fault| (token, fault))?;
            next = self.word_before(start, b"$.")?;
        }
        Ok(())
    }

    fn disjoint(&mut self, start: &TokenBytes) -> Result<(), Located> {
        self.symbols.clear();
        loop {
            let token = match self.symbols.len() {
                0 | 1 => self.word(start, "at least two variables")?,
                _ => match self.word_before(start, b"$.")? {
                    Some(token) => token,
                    None => break,
                },
            };
            let variable = self.variable(&token)?;
            if self.symbols.contains(&variable) {
                return Err((token.clone(), Fault::RepeatedVariable(owned(self.text(&token)))));
            }
            self.symbols.push(variable);
            Fault::cap(self.symbols.len(), limits::DISJOINT, "the variables of this $d statement")
                .map_err(|fault| (token, fault))?;
        }
        self.scope.add_disjoint(&self.symbols);
        Ok(())
    }

    fn labelled(&mut self, label: TokenBytes) -> Result<(), Located> {
        let lead = self.lexer.comment.unwrap_or(label.start) as u32;
        let name = self.text(&label);
        self.scope.add_label(name).map_err(|fault| (label.clone(), fault))?;
        let keyword = self.inside(&label)?;
        let kind = match self.text(&keyword) {
            b"$f" => Kind::Floating,
            b"$e" => Kind::Essential,
            b"$a" => Kind::Axiom,
            b"$p" => Kind::Theorem,
            _ => return Err(self.unexpected(keyword, "`$f`, `$e`, `$a` or `$p` after a label")),
        };
        let token = self.word(&label, "a typecode")?;
        let typecode = self.symbol(&token)?;
        if typecode.is_variable() {
            return Err(self.unexpected(token, "a constant as the typecode"));
        }
        self.symbols.clear();
        self.symbols.push(typecode);
        let mut proof = Span::default();
        match kind {
            Kind::Floating => self.floating(&label)?,
            Kind::Essential | Kind::Axiom => self.formula(&label, b"$.")?,
            Kind::Theorem => {
                self.formula(&label, b"$=")?;
                proof = self.proof(&label)?;
            }
        }
        let place = span(self.file, label.clone());
        self.scope.add(place, lead, kind, &self.symbols, proof).map_err(|fault| (label, fault))
    }

    fn floating(&mut self, start: &TokenBytes) -> Result<(), Located> {
        let token = self.word(start, "a variable")?;
        let variable = self.variable(&token)?;
        if self.scope.is_typed(variable) {
            return Err((token.clone(), Fault::AlreadyTyped(owned(self.text(&token)))));
        }
        self.symbols.push(variable);
        self.keyword(start, b"$.", "`$.`")
    }

    fn formula(&mut self, start: &TokenBytes, end: &[u8; 2]) -> Result<(), Located> {
        while let Some(token) = self.word_before(start, end)? {
            let symbol = self.symbol(&token)?;
            if symbol.is_variable() && !self.scope.is_typed(symbol) {
                return Err((token.clone(), Fault::Untyped(owned(self.text(&token)))));
            }
            self.symbols.push(symbol);
        }
        Ok(())
    }

    fn proof(&mut self, start: &TokenBytes) -> Result<Span, Located> {
        let from = self.lexer.at;
        loop {
            self.lexer.skip_to_dollar();
            let token = self.inside(start)?;
            match self.text(&token) {
                b"$." => return Ok(span(self.file, from..token.start)),
                text if text.contains(&b'$') => {
                    return Err(self.unexpected(token, "a proof step or `$.`"));
                }
                _ => {}
            }
        }
    }

    fn symbol(&self, token: &TokenBytes) -> Result<Symbol, Located> {
        self.scope.symbol(self.text(token)).map_err(|fault| (token.clone(), fault))
    }

    fn variable(&self, token: &TokenBytes) -> Result<Symbol, Located> {
        let symbol = Some(self.symbol(token)?).filter(|symbol| symbol.is_variable());
        symbol.ok_or_else(|| self.unexpected(token.clone(), "a variable"))
    }

    /// The next token of the statement that began at `start`.
    #[inline]
    fn inside(&mut self, start: &TokenBytes) -> Result<TokenBytes, Located> {
        self.lexer.token()?.ok_or_else(|| (start.clone(), Fault::UnfinishedStatement))
    }

    fn keyword(
        &mut self,
        start: &TokenBytes,
        text: &[u8],
        shown: &'static str,
    ) -> Result<(), Located> {
        let token = self.inside(start)?;
        if self.text(&token) == text { Ok(()) } else { Err(self.unexpected(token, shown)) }
    }

    /// The next token, which may not hold a `$`.
    fn word(&mut self, start: &TokenBytes, expected: &'static str) -> Result<TokenBytes, Located> {
        let token = self.inside(start)?;
        if self.text(&token).contains(&b'$') {
            return Err(self.unexpected(token, expected));
        }
        Ok(token)
    }

    /// The next math symbol, or `None` at the keyword `end`.
    #[inline]
    fn word_before(
        &mut self,
        start: &TokenBytes,
        end: &[u8; 2],
    ) -> Result<Option<TokenBytes>, Located> {
        let token = self.inside(start)?;
        match self.text(&token) {
            text if text == end => Ok(None),
            text if !text.contains(&b'$') => Ok(Some(token)),
            _ if end == b"$=" => Err(self.unexpected(token, "`$=` or a math symbol without `$`")),
            _ => Err(self.unexpected(token, "`$.` or a math symbol without `$`")),
        }
    }

    #[inline]
    fn text(&self, token: &TokenBytes) -> &'a [u8] {
        &self.lexer.text[token.clone()]
    }

    fn unexpected(&self, token: TokenBytes, expected: &'static str) -> Located {
        let found = owned(self.text(&token));
        (token, Fault::Unexpected { expected, found })
    }
}
