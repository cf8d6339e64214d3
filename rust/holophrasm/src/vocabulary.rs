//! The networks' tokens: five special ones, one for each constructor, and slots for variables.

use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use mmcore::database::{Kind, LabelId};
use mmcore::hash;
use mmcore::term::Token;
use mmcore::term::{Sort, Theory};

pub(super) const END_OF_HYPOTHESIS: u32 = 0;
pub(super) const END_OF_SECTION: u32 = 1;
pub(super) const START: u32 = 2;
const UNCONSTRAINED: u32 = 3;
const TARGET: u32 = 4;
/// How many special tokens come before the others.
pub const SPECIAL: usize = 5;

#[derive(Clone, Copy)]
enum LabelMeaning {
    Constructor { token: u32, degree: u8 },
    Variable(Sort),
    Other,
}

/// A model's tokens, matched to one database. A constructor that the model lacks reads as `UV`.
pub struct Vocabulary {
    pub theory: Arc<Theory>,
    size: usize,
    /// By label.
    meanings: Vec<LabelMeaning>,
    /// By sort: the constructors that have a token, in file order.
    constructors: Vec<Vec<(Token, u32)>>,
    /// By sort: the tokens for its variables.
    slots: Vec<Vec<u32>>,
}

fn sort_key(theory: &Theory, sort: Sort) -> u64 {
    let name = theory.database.symbol_name(theory.grammar.typecode(sort));
    1 << 32 | u64::from(hash::text(name) as u32)
}

impl Vocabulary {
    /// What each token after the special ones stands for, in a model made for `theory`. A sort
    /// gets one slot more than any assertion has variables of it. No key depends on a label.
    pub fn keys(theory: &Theory) -> Vec<u64> {
        let mut constructors: Vec<_> = theory.grammar.constructors().collect();
        constructors.sort_by_key(|&(label, _)| label);
        let mut keys: Vec<u64> = constructors.iter().map(|entry| entry.1.key.into()).collect();
        for sort in theory.grammar.sorts() {
            let is_of_sort = |floating| theory.token_sort(Token::of(floating)) == Ok(sort);
            let counts = theory.lemmas().iter().map(|lemma| {
                lemma.variables.iter().filter(|&&(floating, _)| is_of_sort(floating)).count()
            });
            keys.extend(vec![sort_key(theory, sort); counts.max().unwrap_or(0) + 1]);
        }
        keys
    }

    pub fn new(theory: Arc<Theory>, keys: &[u64]) -> Self {
        let mut tokens = FxHashMap::<u64, Vec<u32>>::default();
        for (token, &key) in (SPECIAL as u32..).zip(keys) {
            tokens.entry(key).or_default().push(token);
        }
        let database = &*theory.database;
        let grammar = &theory.grammar;
        let slots = |sort| tokens.get(&sort_key(&theory, sort)).cloned().unwrap_or_default();
        let slots: Vec<_> = grammar.sorts().map(slots).collect();
        let mut constructors = vec![Vec::new(); slots.len()];
        let mut meanings = Vec::new();
        for (label, statement) in database.statements() {
            meanings.push(if let Some(constructor) = grammar.constructor(label) {
                let token = tokens.get(&constructor.key.into()).map(|tokens| tokens[0]);
                constructors[usize::from(constructor.sort.0)]
                    .extend(token.map(|t| (Token::of(label), t)));
                let degree = constructor.operands.len() as u8;
                LabelMeaning::Constructor { token: token.unwrap_or(UNCONSTRAINED), degree }
            } else if statement.kind == Kind::Floating {
                LabelMeaning::Variable(grammar.variable_sort(database, label))
            } else {
                LabelMeaning::Other
            });
        }
        Self { size: SPECIAL + keys.len(), meanings, constructors, slots, theory }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    fn meaning(&self, label: Token) -> LabelMeaning {
        self.meanings.get(label.index()).copied().unwrap_or(LabelMeaning::Other)
    }

    /// How many operands follow `label`.
    pub(super) fn degree(&self, label: Token) -> u8 {
        match self.meaning(label) {
            LabelMeaning::Constructor { degree, .. } => degree,
            _ => 0,
        }
    }

    /// The sort of `label`, if it is a variable.
    pub(super) fn variable(&self, label: Token) -> Option<Sort> {
        match self.meaning(label) {
            LabelMeaning::Variable(sort) => Some(sort),
            _ => None,
        }
    }

    /// The constructors of `sort` that stand before `theorem`.
    pub(super) fn constructors(&self, sort: Sort, theorem: LabelId) -> &[(Token, u32)] {
        let all = &self.constructors[usize::from(sort.0)];
        &all[..all.partition_point(|&(label, _)| label < Token::of(theorem))]
    }

    /// Whether only variables have this sort, as with set.mm's `setvar`.
    pub(super) fn is_set(&self, sort: Sort) -> bool {
        self.constructors[usize::from(sort.0)].is_empty()
    }
}

/// The slots that the variables of one example have been given.
#[derive(Clone)]
pub(super) struct VariableSlots {
    pub given: Vec<(Token, u32)>,
    /// By sort: its slots in the order in which they go, and how many have gone.
    slots: Vec<(Vec<u32>, usize)>,
}

impl VariableSlots {
    /// Variables take the slots in order of first appearance, or at random.
    pub fn new(vocabulary: &Vocabulary, random: Option<&mut Rng>) -> Self {
        let mut slots: Vec<_> = vocabulary.slots.iter().map(|slots| (slots.clone(), 0)).collect();
        if let Some(random) = random {
            for (slots, _) in slots.iter_mut() {
                random.shuffle(slots);
            }
        }
        Self { given: Vec::new(), slots }
    }

    pub fn has(&self, label: Token) -> bool {
        self.given.iter().any(|given| given.0 == label)
    }

    pub fn has_room(&self, sort: Sort) -> bool {
        let (slots, used) = &self.slots[usize::from(sort.0)];
        *used < slots.len()
    }

    /// If an example has more variables than there are slots, some share one.
    pub fn token(&mut self, vocabulary: &Vocabulary, label: Token) -> u32 {
        match vocabulary.meaning(label) {
            LabelMeaning::Constructor { token, .. } => token,
            LabelMeaning::Other if label == Token::TARGET => TARGET,
            LabelMeaning::Other => UNCONSTRAINED,
            LabelMeaning::Variable(sort) => {
                if let Some(&(_, token)) = self.given.iter().find(|given| given.0 == label) {
                    return token;
                }
                let (slots, used) = &mut self.slots[usize::from(sort.0)];
                let token = used.checked_rem(slots.len()).map_or(UNCONSTRAINED, |at| slots[at]);
                *used += 1;
                self.given.push((label, token));
                token
            }
        }
    }
}
