//! Induction on a whole number that a sum, a product, a power or a sequence depends on.

use rustc_hash::FxHashSet;

use super::toolkit::{Fact, ScopeId, Toolkit};
use crate::term::TermId;

const FROM_ONE: &str = "( x = 1 -> ( ph <-> ps ) ) & ( x = y -> ( ph <-> ch ) ) \
    & ( x = ( y + 1 ) -> ( ph <-> th ) ) & ( x = A -> ( ph <-> ta ) ) \
    & ps & ( y e. NN -> ( ch -> th ) ) & A e. NN => ta";
const FROM_ZERO: &str = "( x = 0 -> ( ph <-> ps ) ) & ( x = y -> ( ph <-> ch ) ) \
    & ( x = ( y + 1 ) -> ( ph <-> th ) ) & ( x = A -> ( ph <-> ta ) ) \
    & ps & ( y e. NN0 -> ( ch -> th ) ) & A e. NN0 => ta";
const FROM_ANY: &str = "( x = M -> ( ph <-> ps ) ) & ( x = y -> ( ph <-> ch ) ) \
    & ( x = ( y + 1 ) -> ( ph <-> th ) ) & ( x = A -> ( ph <-> ta ) ) \
    & ( M e. ZZ -> ps ) & ( y e. ( ZZ>= ` M ) -> ( ch -> th ) ) & A e. ( ZZ>= ` M ) => ta";

impl Toolkit<'_, '_> {
    pub fn by_induction(&mut self, goal: TermId) -> Option<Fact> {
        let (mut seen, mut terms) = (FxHashSet::default(), Vec::new());
        self.subterms(goal, &mut seen, &mut terms);
        let counts = terms.into_iter().filter_map(|term| match self.view(term).parts() {
            ("^" | "`" | "!", &[.., count]) | ("sum_" | "prod_", &[_, count, _]) => Some(count),
            _ => None,
        });
        let counted = counts.fold(0, |all, count| all | self.node(count).rigid);
        self.given().into_iter().rev().find_map(|fact| {
            let ("e.", &[variable, _]) = self.view(fact.formula).parts() else { return None };
            let node = self.node(variable);
            (node.size == 1 && node.rigid & counted != 0).then(|| self.induct(goal, fact))?
        })
    }

    /// Induction on the class variable of which `membership` speaks.
    fn induct(&mut self, goal: TermId, membership: Fact) -> Option<Fact> {
        let [variable, domain] = self.sides(membership);
        let (rule, first) = match self.view(domain).parts() {
            ("NN", _) => (FROM_ONE, self.small_numeral(1)?),
            ("NN0", _) => (FROM_ZERO, self.small_numeral(0)?),
            ("ZZ>=", &[first]) => (FROM_ANY, first),
            _ => return None,
        };
        let x = self.fresh_setvar(goal)?;
        let class = self.make("setvar", &[x])?;
        let mut claim = self.substituted(goal, variable, class);
        if let Some(assumed) = self.assumed() {
            claim = self.make("->", &[assumed, claim])?;
        }
        let y = self.fresh_setvar(claim).and_then(|y| self.make("setvar", &[y]))?;
        let next = self.small_numeral(1).and_then(|one| self.make("+", &[y, one]))?;

        let values = [first, y, next, variable];
        let [mut base, before, after, _] =
            values.map(|value| self.substituted(claim, class, value));
        if rule == FROM_ANY {
            base =
                self.membership(first, "ZZ").and_then(|whole| self.make("->", &[whole, base]))?;
        }
        let parts = [self.make("e.", &[y, domain])?, self.make("->", &[before, after])?];
        let step = self.make("->", &parts)?;
        let cases =
            self.within(ScopeId::ROOT, |kit| Some([kit.settle(base)?, kit.settle(step)?]))?;
        let instances = values.into_iter().map(|value| self.instance(x, value, claim));
        let mut facts: Vec<_> = instances.collect::<Option<_>>()?;
        facts.extend(cases.into_iter().chain([membership]));
        let conclusion = self.by(rule, &facts)?;
        let Some(assumed) = self.assumed() else { return Some(conclusion) };
        let assumed = self.conjoin(assumed, &mut |kit, part| kit.known(part))?;
        self.detach(assumed, conclusion)
    }
}
