//! Adds statements to a database under the rules of scope, and works out their frames.

use super::{
    Database, DisjointGroup, Fault, Frame, Kind, LabelId, Span, Statement, Symbol, limits,
};

#[derive(Clone, Copy, Default)]
struct DeclaredVariable {
    active: bool,
    floating: Option<LabelId>,
}

/// The lengths to restore when a block closes.
struct Block {
    opening: Span,
    variables: usize,
    hypotheses: usize,
    essential: usize,
    disjoint: Option<u32>,
}

#[derive(Default)]
pub struct ActiveScope {
    pub database: Database,
    /// By symbol; constants have an unused entry.
    state: Vec<DeclaredVariable>,
    variables: Vec<Symbol>,
    hypotheses: Vec<LabelId>,
    essential: Vec<LabelId>,
    blocks: Vec<Block>,
    /// The count that [`limits::FRAMES`] bounds.
    framed: usize,
}

pub fn owned(name: &[u8]) -> String {
    String::from_utf8_lossy(name).into_owned()
}

impl ActiveScope {
    /// The scope in which an overlay's own statements start. A variable counts as declared there
    /// if it has a `$f` statement, since no formula could use it otherwise.
    pub fn at_end_of(database: Database) -> Self {
        let next = LabelId::new(database.statement_count());
        let mut state = vec![DeclaredVariable::default(); database.symbol_count()];
        for label in database.active_floating(next) {
            state[database[label].formula[1].index()] =
                DeclaredVariable { active: true, floating: Some(label) };
        }
        let essential = database.statements().filter(|&(label, statement)| {
            statement.kind == Kind::Essential && database.is_active(label, next)
        });
        let essential = essential.map(|(label, _)| label).collect();
        Self { database, state, essential, ..Self::default() }
    }

    /// The `${` of the innermost open block.
    pub fn open_block(&self) -> Option<Span> {
        self.blocks.last().map(|block| block.opening)
    }

    pub fn open(&mut self, opening: Span) -> Result<(), Fault> {
        self.blocks.push(Block {
            opening,
            variables: self.variables.len(),
            hypotheses: self.hypotheses.len(),
            essential: self.essential.len(),
            disjoint: self.database.disjoint,
        });
        Fault::cap(self.blocks.len(), limits::BLOCKS, "the nested blocks")
    }

    pub fn close(&mut self) -> Result<(), Fault> {
        let block = self.blocks.pop().ok_or(Fault::UnopenedBlock)?;
        let next = LabelId::new(self.database.statements.len());
        for variable in self.variables.drain(block.variables..) {
            self.state[variable.index()].active = false;
        }
        for label in self.hypotheses.drain(block.hypotheses..) {
            let hypothesis = &mut self.database.statements[label.index()];
            hypothesis.expires = next;
            if hypothesis.kind == Kind::Floating {
                self.state[hypothesis.formula[1].index()].floating = None;
            }
        }
        self.essential.truncate(block.essential);
        self.database.disjoint = block.disjoint;
        Ok(())
    }

    pub fn declare(&mut self, name: &[u8], span: Span, variable: bool) -> Result<(), Fault> {
        if self.database.lookup(name).is_some() {
            return Err(Fault::LabelTaken(owned(name)));
        }
        let symbol = match self.database.symbols.get(name, |_| true) {
            Some(old) if variable && old.is_variable() && !self.state[old.index()].active => old,
            Some(_) => return Err(Fault::SymbolTaken(owned(name))),
            None => {
                let symbol = Symbol((self.state.len() as u32) << 1 | u32::from(variable));
                self.database.symbols.insert(name, symbol);
                self.database.symbol_spans.push(span);
                self.state.push(DeclaredVariable::default());
                symbol
            }
        };
        if variable {
            self.state[symbol.index()].active = true;
            self.variables.push(symbol);
        }
        Ok(())
    }

    /// The constant or active variable called `name`.
    #[inline]
    pub fn symbol(&self, name: &[u8]) -> Result<Symbol, Fault> {
        let found = self.database.symbols.get(name, |_| true);
        found
            .filter(|symbol| !symbol.is_variable() || self.state[symbol.index()].active)
            .ok_or_else(|| Fault::UndeclaredSymbol(owned(name)))
    }

    pub fn is_typed(&self, variable: Symbol) -> bool {
        self.state[variable.index()].floating.is_some()
    }

    pub fn add_disjoint(&mut self, variables: &[Symbol]) {
        let previous = self.database.disjoint.replace(self.database.groups.len() as u32);
        self.database.groups.push(DisjointGroup {
            variables: variables.into(),
            previous,
            is_outermost: self.blocks.is_empty(),
        });
    }

    /// Reserves `name` for the next statement.
    pub fn add_label(&mut self, name: &[u8]) -> Result<(), Fault> {
        if !name.iter().all(|&c| c.is_ascii_alphanumeric() || matches!(c, b'-' | b'_' | b'.')) {
            return Err(Fault::IllegalLabel(owned(name)));
        }
        if self.database.symbols.get(name, |_| true).is_some() {
            return Err(Fault::SymbolTaken(owned(name)));
        }
        let id = LabelId::new(self.database.statements.len());
        let is_reusable = |old: LabelId| {
            old.index() < self.database.frozen_count() && !self.database.is_active(old, id)
        };
        if self.database.lookup(name).is_some_and(|old| !is_reusable(old)) {
            return Err(Fault::LabelTaken(owned(name)));
        }
        self.database.labels.insert(name, id);
        Ok(())
    }

    pub fn add(
        &mut self,
        label: Span,
        lead: u32,
        kind: Kind,
        formula: &[Symbol],
        proof: Span,
    ) -> Result<(), Fault> {
        let id = LabelId::new(self.database.statements.len());
        let mut frame = Frame::default();
        match kind {
            Kind::Floating => {
                self.state[formula[1].index()].floating = Some(id);
                self.database.floating.push(id);
                self.hypotheses.push(id);
            }
            Kind::Essential => {
                self.essential.push(id);
                self.hypotheses.push(id);
            }
            Kind::Axiom | Kind::Theorem => frame = self.frame(formula)?,
        }
        self.database.statements.push(Statement {
            label,
            kind,
            formula: formula.into(),
            frame,
            proof,
            lead,
            expires: LabelId::NEVER,
            disjoint: self.database.disjoint,
        });
        Ok(())
    }

    fn frame(&mut self, formula: &[Symbol]) -> Result<Frame, Fault> {
        let mut count = |more: usize| {
            self.framed += more;
            Fault::cap(self.framed, limits::FRAMES, "the symbols and pairs in the frames so far")
        };
        count(self.essential.iter().map(|&label| self.database[label].formula.len()).sum())?;
        let floating = |symbol: &Symbol| self.state[symbol.index()].floating;
        let essential = self.essential.iter().flat_map(|&label| &self.database[label].formula);
        let mut hypotheses: Vec<_> = essential.chain(formula).filter_map(floating).collect();
        hypotheses.extend(&self.essential);
        hypotheses.sort_unstable();
        hypotheses.dedup();

        let is_mandatory = |symbol: &&Symbol| {
            floating(symbol).is_some_and(|f| hypotheses.binary_search(&f).is_ok())
        };
        let mut disjoint = Vec::new();
        let mut mandatory = Vec::<Symbol>::new();
        for group in self.database.groups_from(self.database.disjoint) {
            let before = disjoint.len();
            mandatory.clear();
            for &b in group.iter().filter(is_mandatory) {
                disjoint.extend(mandatory.iter().map(|&a| (a.min(b), a.max(b))));
                mandatory.push(b);
            }
            count(group.len() + disjoint.len() - before)?;
        }
        disjoint.sort_unstable();
        disjoint.dedup();
        Ok(Frame { hypotheses: hypotheses.as_slice().into(), disjoint: disjoint.into() })
    }
}
