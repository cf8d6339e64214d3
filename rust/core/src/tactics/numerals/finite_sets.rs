//! Membership of ranges and of sets `{ x e. D | ph }` of whole numbers, and sums over such sets.

use super::{Number, whole};
use crate::tactics::toolkit::{Fact, ScopeId, Toolkit};
use crate::term::TermId;

/// For each kind of range, what its members satisfy. One of these fails for any other number.
const BOUNDS: &[(&str, &str)] = &[
    ("...", "A e. ( M ... N ) => M <_ A"),
    ("...", "A e. ( M ... N ) => A <_ N"),
    ("...", "A e. ( M ... N ) => A e. ZZ"),
    ("..^", "A e. ( M ..^ N ) => M <_ A"),
    ("..^", "A e. ( M ..^ N ) => A < N"),
    ("..^", "A e. ( M ..^ N ) => A e. ZZ"),
    ("ZZ>=", "A e. ( ZZ>= ` M ) => M <_ A"),
    ("ZZ>=", "A e. ( ZZ>= ` M ) => A e. ZZ"),
];

impl Toolkit<'_, '_> {
    /// Proves or refutes that a term with a value is in a range or in a set `{ x e. D | ph }`.
    pub(super) fn decide_membership(&mut self, atom: TermId) -> Option<(Fact, bool)> {
        let &[member, set] = &self.operands(atom)[..] else { return None };
        self.evaluate(member)?;
        if let ("rab", &[variable, _, condition]) = self.view(set).parts() {
            let instance = self.instance(variable, member, condition)?;
            let rule =
                r"( x = A -> ( ph <-> ps ) ) => ( A e. { x e. B | ph } <-> ( A e. B /\ ps ) )";
            let unfolded = self.rewrite_by(rule, atom, &[instance])?;
            let (fact, truth) = self.decide_by_atoms(self.result(unfolded))?;
            return Some((self.carry_back(fact, truth, unfolded)?, truth));
        }
        if self.truth(atom, &mut Vec::new())? {
            return Some((self.by_closure(atom)?, true));
        }
        let name = self.view(set).name;
        let mut rules = BOUNDS.iter().filter(|entry| entry.0 == name);
        Some((rules.find_map(|(_, rule)| self.refuting(atom, rule))?, false))
    }

    /// The equation between a sum over `{ x e. D | ph }` and a sum over a range that holds the set.
    pub(super) fn over_all(&mut self, sum: TermId) -> Option<Fact> {
        let ("sum_", &[variable, set, body]) = self.view(sum).parts() else { return None };
        let inclusion = self.enclose(set)?;
        let member = self.make("setvar", &[variable])?;
        let parts = [self.make("e.", &[member, set])?, self.membership(body, "CC")?];
        let is_complex = self.within(ScopeId::ROOT, |kit| {
            let each = kit.assuming(parts[0], |kit, inside| {
                kit.privately(|kit| {
                    let in_range = kit.by("A C_ B & C e. A => C e. B", &[inclusion, inside])?;
                    kit.learn(in_range);
                    kit.condition(parts[1])
                })
            })?;
            kit.by("( x e. A -> ph ) => A. x e. A ph", &[each])
        })?;
        // The lemma has a second way to bound the range, with a variable that plays no part here.
        let (range, zero) = (self.result(inclusion), self.small_numeral(0)?);
        let rule = r"( B C_ ( ZZ>= ` M ) \/ B e. Fin ) & A C_ B & A. k e. A C e. CC => sum_ k e. A C = sum_ k e. B if ( k e. A , C , 0 )";
        self.by_with(rule, &[set, range, body, zero], &[inclusion, is_complex])
    }

    /// The equation between `size`, which is ``( # ` set )``, and its value.
    pub(super) fn count(&mut self, size: TermId, set: TermId) -> Option<Fact> {
        if let Some(&definition) =
            self.equations_for(set).first().filter(|_| self.name(set).is_empty())
        {
            let unfolded = self.replace(size, &[definition])?;
            return self.then(unfolded, Self::evaluate);
        }
        let is_finite = match self.enclose(set) {
            Some(inclusion) => self.by("A e. Fin & B C_ A => B e. Fin", &[inclusion])?,
            None => self.plain_range(set).and_then(|_| self.member(set, "Fin"))?,
        };
        let values = [set, self.small_numeral(1)?, self.fresh_setvar(size)?];
        let rule = "B e. CC & A e. Fin => sum_ k e. A B = ( ( # ` A ) x. B )";
        let product = self.by_with(rule, &values, &[is_finite])?;
        let ones =
            self.then(product, |kit, term| kit.rewrite("A e. CC => ( A x. 1 ) = A", term))?;
        let as_sum = self.symmetric(ones)?;
        self.then(as_sum, Self::evaluate)
    }

    /// `set C_ ( M ... N )`, for a set `{ x e. D | ph }` without other variables.
    fn enclose(&mut self, set: TermId) -> Option<Fact> {
        let ("rab", &[variable, domain, condition]) = self.view(set).parts() else { return None };
        let members: Vec<_> = self.witnesses(variable, domain, condition).collect();
        let (least, greatest) = (members.iter().min()?, members.iter().max()?);
        // The numbers that the set mentions are bounds that arithmetic can often prove.
        let (mut numbers, mut parts) = (vec![whole(0), whole(1)], Vec::new());
        self.call.context.terms.walk(set, &mut |part, _| parts.push(part));
        numbers.extend(parts.into_iter().filter_map(|part| self.amount(part, &mut Vec::new())));
        numbers.extend([least.clone(), greatest.clone()]);
        numbers.retain(Number::is_integer);
        numbers.sort();
        numbers.dedup();

        let member = self.make("setvar", &[variable])?;
        let (inside, mut range) = (self.make("e.", &[member, domain])?, None);
        let implication = self.within(ScopeId::ROOT, |kit| {
            kit.assuming(inside, |kit, _| {
                kit.assuming(condition, |kit, _| {
                    let mut bound = |number: &Number, is_upper| {
                        let end = kit.numeral(number)?;
                        let sides = if is_upper { [member, end] } else { [end, member] };
                        let claim = kit.make("<_", &sides)?;
                        let prove =
                            |kit: &mut Self| kit.known(claim).or_else(|| kit.by_arithmetic(claim));
                        kit.with_share(8, prove).map(|_| end)
                    };
                    let first = numbers
                        .iter()
                        .rev()
                        .filter(|&n| n <= least)
                        .find_map(|n| bound(n, false))?;
                    let last =
                        numbers.iter().filter(|&n| n >= greatest).find_map(|n| bound(n, true))?;
                    range = kit.make("...", &[first, last]);
                    kit.make("e.", &[member, range?]).and_then(|claim| kit.condition(claim))
                })
            })
        })?;
        let all = self.by("( x e. A -> ph ) => A. x e. A ph", &[implication])?;
        self.by("A. x e. A ( ph -> x e. B ) => { x e. A | ph } C_ B", &[all])
    }
}
