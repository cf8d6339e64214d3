//! Polynomial and rational identities, and those that follow from given equations.
//!
//! A quotient is a product with the atom `( 1 / B )`, of which `( B x. ( 1 / B ) ) = 1` is known. So
//! every question is one of membership in an ideal. Buchberger's algorithm answers it, and keeps
//! the cofactors that turn the answer into an identity of polynomials.

mod normal_form;
mod polynomial;
mod reading;

use std::collections::BTreeSet;

pub use polynomial::{Monomial, Polynomial, common_scale};

use super::{Fact, Reasoner};
use crate::rules::values::{Number, whole};
use crate::term::TermId;
pub use reading::{atom, difference, polynomial, product, spelled};

/// A member of an ideal.
#[derive(Clone)]
struct Member {
    polynomial: Polynomial,
    /// By equation, the multiple of it that goes into this. The list may end early.
    cofactors: Vec<Polynomial>,
}

impl Member {
    fn add_multiple(&mut self, other: &Self, monomial: &Monomial, factor: &Number) {
        self.polynomial.add_multiple(&other.polynomial, monomial, factor);
        self.cofactors
            .resize(self.cofactors.len().max(other.cofactors.len()), Polynomial::default());
        for (own, more) in self.cofactors.iter_mut().zip(&other.cofactors) {
            own.add_multiple(more, monomial, factor);
        }
    }

    fn weight(&self) -> usize {
        self.cofactors.iter().chain([&self.polynomial]).map(Polynomial::weight).sum()
    }
}

/// The consequences of some equations between complex numbers.
#[derive(Default)]
pub struct Ideal {
    equations: Vec<Fact>,
    /// It is a Gröbner basis unless the effort ran out. Each leading coefficient is one.
    basis: Vec<Member>,
    /// The atoms of the equations, as they were given.
    pub atoms: BTreeSet<u32>,
}

impl Ideal {
    pub fn basis(&self) -> impl Iterator<Item = &Polynomial> {
        self.basis.iter().map(|member| &member.polynomial)
    }

    pub fn is_everything(&self) -> bool {
        self.basis().any(|polynomial| polynomial.degree() == 0)
    }
}

/// The ideal of `equations`, and of what is known about their atoms and about `more`.
pub fn ideal(
    cx: &mut Reasoner,
    equations: &[Fact],
    more: impl Iterator<Item = u32>,
) -> Option<Ideal> {
    let (mut ideal, mut pending) = (Ideal::default(), equations.to_vec());
    let (mut atoms, mut members): (Vec<_>, _) = (more.collect(), Vec::new());
    loop {
        for atom in std::mem::take(&mut atoms) {
            if ideal.atoms.insert(atom) {
                pending.extend(relation(cx, reading::atom(cx, atom)));
            }
        }
        let Some(equation) = pending.pop() else { break };
        let [left, right] = cx.sides(equation);
        let polynomial = reading::difference(cx, left, right)?;
        atoms.extend(polynomial.atoms());
        let mut cofactors = vec![Polynomial::default(); ideal.equations.len()];
        cofactors.push(Polynomial::constant(whole(1)));
        members.push(Member { polynomial, cofactors });
        ideal.equations.push(equation);
    }
    // An unfinished basis still proves much, so running out of fuel here is no failure.
    cx.with_share(3, |cx| complete(cx, &mut ideal.basis, members));
    Some(ideal)
}

/// The equation that comes with an atom.
fn relation(cx: &mut Reasoner, atom: TermId) -> Option<Fact> {
    cx.with_effort(0, |cx| match cx.read(atom).parts() {
        ("/", &[_, below]) => {
            cx.by_with("A e. CC & A =/= 0 => ( A x. ( 1 / A ) ) = 1", &[below], &[])
        }
        ("sqrt", &[square]) => cx.by_with("A e. CC => ( ( sqrt ` A ) ^ 2 ) = A", &[square], &[]),
        ("_i", _) => cx.by("=> ( _i x. _i ) = -u 1", &[]),
        ("cos", &[angle]) => cx.by_with(
            "A e. CC => ( ( ( sin ` A ) ^ 2 ) + ( ( cos ` A ) ^ 2 ) ) = 1",
            &[angle],
            &[],
        ),
        _ => None,
    })
}

/// Buchberger's algorithm. It takes the waiting member with the least leading monomial first.
fn complete(cx: &mut Reasoner, basis: &mut Vec<Member>, mut waiting: Vec<Member>) -> Option<()> {
    let leading =
        |member: &Member| member.polynomial.leading().map(|(monomial, _)| monomial.clone());
    let mut pairs = Vec::<(Monomial, usize, usize)>::new();
    waiting.sort_by_key(|member| std::cmp::Reverse(leading(member)));
    loop {
        let next = match waiting.pop() {
            Some(member) => member,
            None => {
                let (common, first, second) =
                    pairs.swap_remove((0..pairs.len()).min_by_key(|&at| &pairs[at].0)?);
                let mut overlap =
                    Member { polynomial: Polynomial::default(), cofactors: Vec::new() };
                for (member, sign) in [(&basis[first], 1), (&basis[second], -1)] {
                    cx.burn(member.weight() + pairs.len())?;
                    overlap.add_multiple(member, &common.over(&leading(member)?)?, &whole(sign));
                }
                overlap
            }
        };
        let rest = divide(cx, basis, next, true)?;
        let Some((own, coefficient)) = rest.polynomial.leading() else { continue };
        for (number, other) in basis.iter().enumerate() {
            let other = leading(other)?;
            // Leading monomials without a common atom give nothing new.
            if other.without(own) != other {
                pairs.push((own.times(&other.without(own)), number, basis.len()));
            }
        }
        let mut monic = Member { polynomial: Polynomial::default(), cofactors: Vec::new() };
        monic.add_multiple(&rest, &Monomial::default(), &coefficient.recip());
        basis.push(monic);
        (!own.atoms().is_empty()).then_some(())?;
    }
}

/// Takes multiples of the basis from `member` until no term of it is divisible.
fn divide(
    cx: &mut Reasoner,
    basis: &[Member],
    mut member: Member,
    keeps_cofactors: bool,
) -> Option<Member> {
    let mut rest = Polynomial::default();
    while let Some((monomial, coefficient)) = member.polynomial.leading() {
        let quotient = |divisor: &Member| monomial.over(divisor.polynomial.leading()?.0);
        match basis.iter().find_map(|divisor| Some((divisor, quotient(divisor)?))) {
            Some((divisor, quotient)) => {
                let (factor, size) = (-coefficient, 1 + coefficient.numer().bits() as usize / 64);
                if keeps_cofactors {
                    cx.burn(size * divisor.weight())?;
                    member.add_multiple(divisor, &quotient, &factor);
                } else {
                    cx.burn(size * divisor.polynomial.weight())?;
                    member.polynomial.add_multiple(&divisor.polynomial, &quotient, &factor);
                }
            }
            None => {
                let (monomial, coefficient) = member.polynomial.pop_leading()?;
                rest.add_term(monomial, coefficient);
            }
        }
    }
    Some(Member { polynomial: rest, ..member })
}

/// The simplest polynomial that the ideal's equations make equal to this one.
pub fn reduced(cx: &mut Reasoner, ideal: &Ideal, polynomial: Polynomial) -> Option<Polynomial> {
    Some(divide(cx, &ideal.basis, Member { polynomial, cofactors: Vec::new() }, false)?.polynomial)
}

/// Proves `a = b` from the ideal's equations.
pub fn equal_in(cx: &mut Reasoner, ideal: &Ideal, a: TermId, b: TermId) -> Option<Fact> {
    let polynomial = reading::difference(cx, a, b)?;
    let rest = divide(cx, &ideal.basis, Member { polynomial, cofactors: Vec::new() }, true)?;
    rest.polynomial.is_zero().then_some(())?;
    // Now `a + left = b + right` is an identity, where `left = right` sums multiples of the equations.
    let mut sum = None;
    for (cofactor, &equation) in
        rest.cofactors.iter().zip(&ideal.equations).filter(|pair| !pair.0.is_zero())
    {
        let factor = reading::spelled(cx, cofactor)?;
        let product = cx.make("x.", &[factor, cx.sides(equation)[0]])?;
        let multiple = cx.replace(product, &[equation])?;
        sum = Some(match sum {
            None => multiple,
            Some(sum) => {
                let both = cx.make("+", &[cx.sides(sum)[0], product])?;
                cx.replace(both, &[sum, multiple])?
            }
        });
    }
    let Some(sum) = sum else { return normal_form::by_normal_forms(cx, a, b) };
    let [left, right] = cx.sides(sum);
    let (first, second, third) =
        (cx.make("+", &[a, left])?, cx.make("+", &[b, right])?, cx.make("+", &[b, left])?);
    let (identity, same) =
        (normal_form::by_normal_forms(cx, first, second)?, cx.replace(third, &[sum])?);
    let padded = cx.meet(identity, same)?;
    cx.with_effort(0, |cx| {
        cx.by("A e. CC & B e. CC & C e. CC & ( A + C ) = ( B + C ) => A = B", &[padded])
    })
}

/// Proves `a = b` without the given equations if it can, and else with them.
pub fn by_ring(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    let (polynomial, given) = (reading::difference(cx, a, b)?, numeric_equations(cx));
    let attempts = [&[][..], &given].into_iter().take(1 + usize::from(!given.is_empty()));
    attempts.into_iter().find_map(|equations| {
        let ideal = ideal(cx, equations, polynomial.atoms())?;
        reduced(cx, &ideal, polynomial.clone())?.is_zero().then(|| equal_in(cx, &ideal, a, b))?
    })
}

/// The given equations between complex numbers.
pub fn numeric_equations(cx: &mut Reasoner) -> Vec<Fact> {
    let mut facts = cx.given();
    facts.retain(|&fact| cx.name(fact.formula) == "=" && sides_are_in(cx, fact, "CC"));
    facts
}

pub fn sides_are_in(cx: &mut Reasoner, fact: Fact, set: &str) -> bool {
    cx.sides(fact).into_iter().all(|side| cx.is_in(side, set))
}
