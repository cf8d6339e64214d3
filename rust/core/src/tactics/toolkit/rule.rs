//! Rules: clauses that a procedure needs, each with the lemmas that say it.
//!
//! A rule is written `premise & premise => conclusion`. Single capitals are classes, `ph`, `ps`,
//! `ch`, `th` and `ta` are formulas, and `x`, `y` and `k` are set variables. set.mm may have a clause as
//! an inference, as a deduction, as a closed implication or as an equivalence, with its premises in
//! any order. Each such lemma is one *form* of the rule.

use std::rc::Rc;

use super::Toolkit;
use crate::hash;
use crate::index::Matcher;
use crate::tactics::call::typecode;
use crate::term::{Head, Lemma, LemmaId, Sort, TermId, Terms};

pub struct Rule {
    pub premises: Vec<TermId>,
    pub conclusion: TermId,
    /// The variables' names, by number. They are in alphabetical order.
    pub variables: Vec<String>,
    pub(super) forms: Vec<Form>,
}

/// A lemma `hypotheses & ( context -> ( antecedent -> body ) )`, where all but the body may be absent.
pub(super) struct Form {
    pub lemma: LemmaId,
    /// For each of the lemma's variables, the pattern of the rule that it stands for. Only the
    /// context has none.
    pub values: Vec<Option<TermId>>,
    /// For each hypothesis, the number of the premise that it is, and how it states that.
    pub hypotheses: Vec<(usize, Stated)>,
    pub has_context: bool,
    /// A conjunction of premises.
    pub antecedent: Option<TermId>,
    pub body: TermId,
    pub ending: Ending,
    /// A bit for each premise that it needs.
    pub needs: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stated {
    /// As it is, so it must hold without an antecedent.
    Plainly,
    /// `( context -> premise )`
    InContext,
    /// `( ( context /\ X ) -> Y )`, for the premise `( X -> Y )`
    Imported,
}

/// How the body gives the conclusion.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Same,
    /// It is the same equation the other way round.
    Reversed,
    /// It is an equivalence between the conclusion and this conjunction of premises.
    Equivalent(TermId),
    /// It says that this conjunction of premises implies the conclusion.
    Implied(TermId),
}

impl Rule {
    /// Whether the theorem may use a lemma that says it.
    pub fn is_available(&self) -> bool {
        !self.forms.is_empty()
    }
}

impl Toolkit<'_, '_> {
    pub fn rule(&mut self, text: &str) -> Option<Rc<Rule>> {
        self.rule_named(hash::text(text), |kit| kit.parse_rule(text))
    }

    /// The rule that `state` builds. `key` must differ for any two rules.
    pub fn rule_named(
        &mut self,
        key: u64,
        state: impl FnOnce(&mut Self) -> Option<Rule>,
    ) -> Option<Rc<Rule>> {
        if let Some(rule) = self.memory.rules.get(&key) {
            return rule.clone();
        }
        let rule = state(self).map(|rule| Rc::new(Rule { forms: self.forms(key, &rule), ..rule }));
        self.memory.rules.insert(key, rule.clone());
        rule
    }

    /// A rule that is built from patterns, whose variables are numbered below `count`.
    pub fn clause(premises: Vec<TermId>, conclusion: TermId, count: usize) -> Rule {
        Rule { premises, conclusion, variables: vec![String::new(); count], forms: Vec::new() }
    }

    fn parse_rule(&mut self, text: &str) -> Option<Rule> {
        let theory = self.call.theory;
        let sort = |word: &str| theory.grammar.sort(theory.database.symbol(typecode(word)?)?);
        let mut variables: Vec<_> =
            text.split_whitespace().filter(|word| sort(word).is_some()).collect();
        variables.sort_unstable_by_key(|name| {
            (["ph", "ps", "ch", "th", "ta"].iter().position(|own| own == name), *name)
        });
        variables.dedup();
        let theorem = theory[self.call.context.theorem].label;
        // A variable is marked with `$`, which no symbol of a database can hold.
        let mut work = |terms: &mut Terms, word: &str| -> Option<(Sort, TermId)> {
            let name = word.strip_prefix('$')?;
            let (sort, number) = (sort(name)?, variables.iter().position(|own| *own == name)?);
            Some((sort, theory.grammar.work(terms, sort, number as u16)))
        };
        let mut parse = |formula: &str| {
            let mark = |word: &str| {
                if variables.contains(&word) { format!("${word}") } else { word.to_owned() }
            };
            let words: Vec<_> = formula.split_whitespace().map(mark).collect();
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            theory.parse_words(&mut self.call.context.terms, theorem, &words, &mut work).ok()
        };
        let (premises, conclusion) = text.split_once("=> ")?;
        let premises = premises.split(" & ").filter(|premise| !premise.is_empty());
        Some(Rule {
            premises: premises.map(&mut parse).collect::<Option<_>>()?,
            conclusion: parse(conclusion)?,
            variables: variables.iter().map(|&name| name.to_owned()).collect(),
            forms: Vec::new(),
        })
    }

    /// The forms that the theorem may use.
    fn forms(&mut self, key: u64, rule: &Rule) -> Vec<Form> {
        let reversed = match self.view(rule.conclusion).parts() {
            ("=", &[left, right]) => self.make("=", &[right, left]),
            _ => None,
        };
        let (theory, statements) = (self.call.theory, &self.call.index.statements);
        let lemmas = statements.remembered(theory, key, || {
            let shapes = [Some(rule.conclusion), reversed]
                .into_iter()
                .flatten()
                .map(|term| self.node(term).shape);
            let mut lemmas: Vec<_> =
                shapes.flat_map(|shape| statements.concluding(theory, shape)).collect();
            lemmas.sort_unstable();
            lemmas.dedup();
            lemmas.retain(|&lemma| self.form(rule, reversed, lemma).is_some());
            lemmas
        });
        let usable: Vec<_> =
            lemmas.iter().copied().filter(|&lemma| self.call.context.may_use(lemma)).collect();
        usable.into_iter().filter_map(|lemma| self.form(rule, reversed, lemma)).collect()
    }

    /// The first way to read a lemma as a form of `rule`.
    fn form(&mut self, rule: &Rule, reversed: Option<TermId>, id: LemmaId) -> Option<Form> {
        let (theory, lemma) = (self.call.theory, &self.call.theory[id]);
        let split = |term| theory.implication(&theory.terms, term);
        let is_variable = |term: TermId| matches!(theory.terms[term].head, Head::Work(..));
        let deduction = split(lemma.conclusion).filter(|sides| is_variable(sides.0));
        let contexts = deduction
            .map(|(context, rest)| (Some(context), rest))
            .into_iter()
            .chain([(None, lemma.conclusion)]);
        for (context, rest) in contexts {
            for (antecedent, body) in
                [(None, rest)].into_iter().chain(split(rest).map(|(a, b)| (Some(a), b)))
            {
                let mut endings = vec![(body, rule.conclusion, Ending::Same)];
                endings.extend(reversed.map(|reversed| (body, reversed, Ending::Reversed)));
                match *self.view(body).parts().1 {
                    [a, b] if self.name(body) == "<->" => endings.extend(
                        [(b, a), (a, b)]
                            .map(|(own, other)| (own, rule.conclusion, Ending::Equivalent(other))),
                    ),
                    [a, b] if self.name(body) == "->" && antecedent.is_some() => {
                        endings.push((b, rule.conclusion, Ending::Implied(a)))
                    }
                    _ => {}
                }
                for (pattern, conclusion, ending) in endings {
                    let reading = Reading { lemma, context, antecedent, body, ending };
                    if theory.terms[pattern].shape == self.node(conclusion).shape
                        && let Some(form) = self.read_as(rule, id, &reading, (pattern, conclusion))
                    {
                        return Some(form);
                    }
                }
            }
        }
        None
    }

    fn read_as(
        &mut self,
        rule: &Rule,
        id: LemmaId,
        reading: &Reading,
        (pattern, conclusion): (TermId, TermId),
    ) -> Option<Form> {
        let Reading { lemma, context, antecedent, body, ending } = *reading;
        let mut matcher = Matcher::default();
        matcher.start(lemma);
        matcher.fit(&self.call.context.terms, pattern, conclusion).then_some(())?;
        let mut wanted: Vec<_> = lemma
            .hypotheses
            .iter()
            .map(|&term| self.as_premise(context, term))
            .collect::<Option<_>>()?;
        let other_side = match ending {
            Ending::Equivalent(side) | Ending::Implied(side) => Some(side),
            Ending::Same | Ending::Reversed => None,
        };
        let mut pending: Vec<_> = antecedent.into_iter().chain(other_side).collect();
        while let Some(part) = pending.pop() {
            match self.view(part).parts() {
                ("and" | "and3", parts) => pending.extend(parts),
                _ => wanted.push((part, Stated::Plainly)),
            }
        }
        let mut chosen = Vec::new();
        assign(&mut matcher, &self.call.context.terms, &wanted, &rule.premises, &mut chosen)
            .then_some(())?;

        // The context must be the only variable that the rule leaves free.
        let values = matcher.values(lemma).to_vec();
        let is_free = |(value, own): (&Option<TermId>, &(_, TermId))| {
            value.is_none() == (Some(own.1) == context)
        };
        values.iter().zip(&lemma.variables).all(is_free).then_some(())?;
        let mut in_rule = |term| self.instantiate(term, &values);
        Some(Form {
            lemma: id,
            hypotheses: chosen
                .iter()
                .zip(&wanted)
                .take(lemma.hypotheses.len())
                .map(|(&premise, want)| (premise, want.1))
                .collect(),
            has_context: context.is_some(),
            antecedent: antecedent.and_then(&mut in_rule),
            body: in_rule(body)?,
            ending: match ending {
                Ending::Equivalent(side) => Ending::Equivalent(in_rule(side)?),
                Ending::Implied(side) => Ending::Implied(in_rule(side)?),
                other => other,
            },
            needs: chosen.iter().fold(0, |needs, premise| needs | 1 << premise),
            values,
        })
    }

    /// A lemma's hypothesis without the context.
    fn as_premise(
        &mut self,
        context: Option<TermId>,
        hypothesis: TermId,
    ) -> Option<(TermId, Stated)> {
        let ("->", &[condition, consequent]) = self.view(hypothesis).parts() else {
            return Some((hypothesis, Stated::Plainly));
        };
        Some(match self.view(condition).parts() {
            _ if Some(condition) == context => (consequent, Stated::InContext),
            ("and", &[first, more]) if Some(first) == context => {
                (self.make("->", &[more, consequent])?, Stated::Imported)
            }
            _ => (hypothesis, Stated::Plainly),
        })
    }

    /// `pattern` with a value for each variable; `None` if one that it needs is missing.
    pub fn instantiate(&mut self, pattern: TermId, values: &[Option<TermId>]) -> Option<TermId> {
        let node = self.node(pattern);
        match node.head {
            Head::Work(_, number) => values[usize::from(number)],
            _ if !node.open => Some(pattern),
            _ => {
                let mut operands = smallvec::SmallVec::<[_; 4]>::from_slice(
                    self.call.context.terms.operands(pattern),
                );
                for operand in &mut operands {
                    *operand = self.instantiate(*operand, values)?;
                }
                Some(self.rebuilt(pattern, &operands))
            }
        }
    }
}

/// The parts of a lemma's conclusion, in the lemma's own variables.
#[derive(Clone, Copy)]
struct Reading<'a> {
    lemma: &'a Lemma,
    context: Option<TermId>,
    antecedent: Option<TermId>,
    body: TermId,
    ending: Ending,
}

/// Finds a premise of the same shape for each of `wanted`, and lists their numbers in `chosen`.
fn assign(
    matcher: &mut Matcher,
    terms: &Terms,
    wanted: &[(TermId, Stated)],
    premises: &[TermId],
    chosen: &mut Vec<usize>,
) -> bool {
    let Some((&(first, _), rest)) = wanted.split_first() else { return true };
    premises.iter().enumerate().any(|(number, &premise)| {
        let mark = matcher.mark();
        chosen.push(number);
        let fits = terms[first].shape == terms[premise].shape
            && matcher.fit(terms, first, premise)
            && assign(matcher, terms, rest, premises, chosen);
        if !fits {
            chosen.pop();
            matcher.undo(mark);
        }
        fits
    })
}
