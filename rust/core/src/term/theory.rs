//! A database's assertions as patterns, parsed once and shared by every search.

use std::ops::Index;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::conventions::MATHBOX;
use super::grammar::signature;
use super::parser::Parser;
use super::{Connectives, Glue, Grammar, Head, Sort, TermId, Terms};
use crate::database::{Database, Diagnostic, Fault, Kind, LabelId, Symbol};
use crate::hash;
use crate::id::id_type;

id_type! {
    /// An assertion of typecode `|-`. Ids follow file order.
    RuleId
}

/// An assertion whose `i`-th mandatory variable is work variable `i`.
pub struct Rule {
    pub label: LabelId,
    pub conclusion: TermId,
    /// The `$e` hypotheses.
    pub hypotheses: Box<[TermId]>,
    /// Each variable's `$f` statement and work variable.
    pub variables: Box<[(LabelId, TermId)]>,
    /// The `$d` pairs, by variable number.
    pub disjoint: Box<[(u16, u16)]>,
    /// A hash of the statement that ignores labels and the names of variables.
    pub key: u64,
}

pub struct Theory {
    pub database: Arc<Database>,
    pub grammar: Grammar,
    /// The patterns. It has no private terms.
    pub terms: Terms,
    pub connectives: Connectives,
    pub glue: Glue,
    rules: Vec<Rule>,
    /// Syntax theorems such as `weq`, which are not part of the grammar.
    shorthands: Vec<Rule>,
    /// By label.
    rule_ids: Vec<Option<RuleId>>,
    mathbox: Option<LabelId>,
    parser: Parser,
}

impl Theory {
    /// Parses every assertion. Fails if one has no parse tree, or more than one.
    pub fn new(database: Arc<Database>) -> Result<Self, Diagnostic> {
        let grammar = Grammar::read(&database)?;
        let parser = Parser::new(&grammar);
        let mut terms = Terms::default();
        let (mut rules, mut shorthands) = (Vec::new(), Vec::new());
        let mut rule_ids = vec![None; database.statement_count()];
        for (label, statement) in database.statements().filter(|(_, s)| !s.is_hypothesis()) {
            let mut read = |sort| read_rule(&database, &grammar, &parser, &mut terms, label, sort);
            if statement.formula[0] == grammar.provable {
                rule_ids[label.index()] = Some(RuleId::new(rules.len()));
                rules.push(read(grammar.formula)?);
            } else if let (Kind::Theorem, Some(sort)) =
                (statement.kind, grammar.sort(statement.formula[0]))
            {
                shorthands.extend(read(sort).ok().filter(|rule| rule.hypotheses.is_empty()));
            }
        }
        rules
            .par_iter_mut()
            .for_each(|rule| rule.key = hash::text(&signature(&database, rule.label)));

        let constructors: FxHashMap<_, _> =
            grammar.constructors().map(|(label, constructor)| (constructor.key, label)).collect();
        let connectives = Connectives::find(|text| {
            constructors.get(&(hash::text(text) as u32)).copied().map(Head::Constructor)
        });
        let glue = Glue::find(|text| {
            let key = hash::text(text);
            rules
                .iter()
                .position(|rule| rule.key == key && rule.disjoint.is_empty())
                .map(RuleId::new)
        });
        Ok(Self {
            mathbox: database.lookup(MATHBOX),
            terms: terms.freeze(),
            database,
            grammar,
            connectives,
            glue,
            rules,
            shorthands,
            rule_ids,
            parser,
        })
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    #[inline]
    pub fn rule_id(&self, label: LabelId) -> Option<RuleId> {
        self.rule_ids.get(label.index()).copied().flatten()
    }

    /// The syntax theorem with this label.
    pub fn shorthand(&self, label: LabelId) -> Option<&Rule> {
        self.shorthands.iter().find(|rule| rule.label == label)
    }

    /// The syntax theorems that a new proof of `theorem` should use: none from a mathbox.
    pub fn shorthands_for(&self, theorem: LabelId) -> impl Iterator<Item = &Rule> {
        let end = self.mathbox.map_or(theorem, |mathbox| mathbox.min(theorem));
        self.shorthands.iter().take_while(move |rule| rule.label < end)
    }

    /// The number and sort of each variable of `rule` that its conclusion does not hold.
    pub fn unconstrained(&self, rule: &Rule) -> Vec<(u32, Sort)> {
        let mut free = vec![true; rule.variables.len()];
        self.terms.walk(rule.conclusion, &mut |_, node| {
            if let Head::Work(_, number) = node.head {
                free[usize::from(number)] = false;
            }
        });
        let sort = |floating| self.grammar.variable_sort(&self.database, floating);
        let numbered = (0..).zip(&rule.variables).filter(|&(number, _)| free[number as usize]);
        numbered.map(|(number, &(floating, _))| (number, sort(floating))).collect()
    }

    /// The antecedent and consequent of `term`, if it is an implication.
    #[inline]
    pub fn implication(&self, terms: &Terms, term: TermId) -> Option<(TermId, TermId)> {
        let operands = terms.operands(term);
        (Some(terms[term].head) == self.connectives.implies).then(|| (operands[0], operands[1]))
    }

    /// Parses a formula, given without its typecode, with the notation and variables of `theorem`.
    pub fn parse(&self, terms: &mut Terms, theorem: LabelId, text: &str) -> Result<TermId, Fault> {
        let (database, grammar) = (&*self.database, &self.grammar);
        let symbol = |name: &str| database.symbol(name).ok_or(Fault::UndeclaredSymbol(name.into()));
        let symbols: Vec<_> = text.split_whitespace().map(symbol).collect::<Result<_, _>>()?;
        let variable = |terms: &mut Terms, symbol| {
            let mut active = database.active_floating(theorem);
            let floating = active.find(|&label| database[label].formula[1] == symbol)?;
            Some((
                grammar.variable_sort(database, floating),
                grammar.rigid(database, terms, floating),
            ))
        };
        self.parser.parse(
            (database, grammar),
            terms,
            (grammar.formula, &symbols),
            theorem,
            variable,
        )
    }
}

impl Index<RuleId> for Theory {
    type Output = Rule;

    #[inline]
    fn index(&self, id: RuleId) -> &Rule {
        &self.rules[id.index()]
    }
}

fn read_rule(
    database: &Database,
    grammar: &Grammar,
    parser: &Parser,
    terms: &mut Terms,
    label: LabelId,
    sort: Sort,
) -> Result<Rule, Diagnostic> {
    let refuse =
        |at: LabelId, cause| database.diagnose(database[at].label, Fault::UnusableGrammar(cause));
    let frame = &database[label].frame;
    let (floating, essential): (Vec<LabelId>, Vec<LabelId>) =
        frame.hypotheses.iter().partition(|&&h| database[h].kind == Kind::Floating);
    if floating.len() > usize::from(u16::MAX) {
        return Err(refuse(label, "this statement has more than 65,535 variables"));
    }
    if let Some(&odd) = essential.iter().find(|&&h| database[h].formula[0] != grammar.provable) {
        return Err(refuse(odd, "this hypothesis does not start with `|-`"));
    }
    let known: Vec<(Symbol, Sort, TermId)> = (0..)
        .zip(&floating)
        .map(|(i, &f)| {
            let sort = grammar.variable_sort(database, f);
            (database[f].formula[1], sort, grammar.work(terms, sort, i))
        })
        .collect();
    let number = |symbol| known.iter().position(|entry| entry.0 == symbol);
    let mut parse = |of: LabelId, sort| {
        let variable = |_: &mut Terms, symbol| number(symbol).map(|i| (known[i].1, known[i].2));
        parser
            .parse((database, grammar), terms, (sort, &database[of].formula[1..]), label, variable)
            .map_err(|fault| database.diagnose(database[of].label, fault))
    };
    let pair = |&(a, b): &(Symbol, Symbol)| Some((number(a)? as u16, number(b)? as u16));
    Ok(Rule {
        label,
        hypotheses: essential
            .iter()
            .map(|&h| parse(h, grammar.formula))
            .collect::<Result<_, _>>()?,
        conclusion: parse(label, sort)?,
        variables: floating.iter().zip(&known).map(|(&f, entry)| (f, entry.2)).collect(),
        disjoint: frame.disjoint.iter().filter_map(pair).collect(),
        key: 0,
    })
}
