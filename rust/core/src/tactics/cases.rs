//! Proofs by cases, over a disjunction, a small range or a listed set.

use super::numerals::whole;
use super::toolkit::{Fact, Toolkit};
use crate::term::TermId;

/// The most members of a range that are gone through.
const MAX_CASES: u32 = 2000;

impl Toolkit<'_, '_> {
    /// Proves what `prove` gives under each side of a disjunction.
    pub fn by_disjunction(
        &mut self,
        disjunction: Fact,
        prove: &mut dyn FnMut(&mut Self) -> Option<Fact>,
    ) -> Option<Fact> {
        let combine = |kit: &mut Self, [first, second]: [Fact; 2]| {
            kit.by(
                r"( ph -> ch ) & ( ps -> ch ) & ( ph \/ ps ) => ch",
                &[first, second, disjunction],
            )
        };
        self.by_cases(self.sides(disjunction), |kit, _| prove(kit), combine)
    }

    /// `( member e. range -> claim )`, where `prove` gives the claim once the member has a value.
    pub fn over_range(
        &mut self,
        member: TermId,
        range: TermId,
        claim: TermId,
        prove: &mut dyn FnMut(&mut Self) -> Option<Fact>,
    ) -> Option<Fact> {
        let plain = self.plain_range(range)?;
        let &[first, _, last] = &self.operands(self.result(plain))[..] else { return None };
        let (mut number, end) = (self.number(first)?, self.number(last)?);
        (number <= end && &end - &number < whole(MAX_CASES)).then_some(())?;
        let mut case = |kit: &mut Self, value| {
            let assumption = kit.make("=", &[member, value])?;
            kit.assuming(assumption, |kit, _| prove(kit).filter(|fact| fact.formula == claim))
        };
        let only = self
            .make("...", &[first, first])
            .and_then(|range| self.make("e.", &[member, range]))?;
        let first_case = case(self, first)?;
        let mut so_far = self.assuming(only, |kit, inside| {
            let equal = kit.by("A e. ( M ... M ) => A = M", &[inside])?;
            kit.detach(equal, first_case)
        })?;
        while number < end {
            let parts = [self.numeral(&number)?, self.small_numeral(1)?];
            let successor = self.calculate("+", &parts)?;
            let next_case = case(self, self.sides(successor)[0])?;
            let longer = self.make("...", &[first, self.result(successor)])?;
            let expanded =
                self.symmetric(successor).and_then(|turned| self.replace(longer, &[turned]))?;
            so_far = self.under_equal_set(member, expanded, |kit, inside| {
                let rule = r"N e. ( ZZ>= ` M ) & A e. ( M ... ( N + 1 ) ) => ( A e. ( M ... N ) \/ A = ( N + 1 ) )";
                let either = kit.by(rule, &[inside])?;
                kit.by(r"( ph -> ch ) & ( ps -> ch ) & ( ph \/ ps ) => ch", &[so_far, next_case, either])
            })?;
            number += whole(1);
        }
        self.under_equal_set(member, plain, |kit, inside| kit.detach(inside, so_far))
    }

    /// Assumes that `member` is in the left side of `sets`, and gives `prove` that it is in the right.
    fn under_equal_set(
        &mut self,
        member: TermId,
        sets: Fact,
        prove: impl FnOnce(&mut Self, Fact) -> Option<Fact>,
    ) -> Option<Fact> {
        let assumption = self.make("e.", &[member, self.sides(sets)[0]])?;
        self.assuming(assumption, |kit, inside| {
            let inside = kit.by("A e. B & B = C => A e. C", &[inside, sets])?;
            prove(kit, inside)
        })
    }

    /// The disjunction that a given fact amounts to, if any.
    pub fn as_disjunction(&mut self, fact: Fact) -> Option<Fact> {
        let rule = match self.view(fact.formula).parts() {
            ("or", _) => return Some(fact),
            ("or3", _) => r"( ph \/ ps \/ ch ) => ( ( ph \/ ps ) \/ ch )",
            ("e.", &[_, set]) => match self.name(set) {
                "pair" => r"A e. { B , C } => ( A = B \/ A = C )",
                "triple" => {
                    let three =
                        self.by(r"A e. { B , C , D } => ( A = B \/ A = C \/ A = D )", &[fact])?;
                    return self.as_disjunction(three);
                }
                "u." => r"A e. ( B u. C ) => ( A e. B \/ A e. C )",
                _ => return None,
            },
            _ => return None,
        };
        self.by(rule, &[fact])
    }

    /// Proves a goal for each value that a given fact allows to one of its terms.
    pub fn by_finite_cases(&mut self, goal: TermId) -> Option<Fact> {
        self.given().into_iter().find_map(|fact| {
            (self.node(fact.formula).rigid & self.node(goal).rigid != 0).then_some(())?;
            if let Some(disjunction) = self.as_disjunction(fact) {
                let is_open =
                    self.sides(disjunction).iter().all(|&side| self.known(side).is_none());
                return is_open
                    .then(|| self.by_disjunction(disjunction, &mut |kit| kit.settle(goal)))?;
            }
            if let ("E.", &[variable, domain, body]) = self.view(fact.formula).parts() {
                let member =
                    self.make("setvar", &[variable]).filter(|_| self.known(body).is_none())?;
                let inside = self.make("e.", &[member, domain])?;
                let each =
                    self.assuming(inside, |kit, _| kit.assuming(body, |kit, _| kit.settle(goal)))?;
                return self.by("( x e. A -> ( ph -> ps ) ) & E. x e. A ph => ps", &[each, fact]);
            }
            let ("e.", &[member, range]) = self.view(fact.formula).parts() else { return None };
            (matches!(self.view(range).name, "..." | "..^") && self.evaluate(member).is_none())
                .then_some(())?;
            let each = self.over_range(member, range, goal, &mut |kit| kit.settle(goal))?;
            self.detach(fact, each)
        })
    }

    /// Proves `E. x e. D body` by trying each member of a small range, or some small numbers.
    pub fn by_witness(&mut self, goal: TermId) -> Option<Fact> {
        let ("E.", &[variable, domain, body]) = self.view(goal).parts() else { return None };
        let witness = self.witnesses(variable, domain, body).next()?;
        let witness = self.numeral(&witness)?;
        let instance = self.instance(variable, witness, body)?;
        let claim = self.settle(self.operands(self.result(instance))[1])?;
        self.conclude(
            "A e. D & ( x = A -> ( ph <-> ps ) ) & ps => E. x e. D ph",
            goal,
            &[instance, claim],
        )
    }
}
