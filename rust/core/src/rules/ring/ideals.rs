//! Decides what follows from some equations, as membership of the ideal that they generate.
//!
//! A quotient is a product with the atom `( 1 / B )`, of which `( B x. ( 1 / B ) ) = 1` is known.
//! Buchberger's algorithm completes the equations to a basis, and keeps the cofactors that make
//! each of its members from them.

use std::collections::BTreeSet;

use super::{Monomial, Polynomial, reading};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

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

/// An equation, with the polynomial of its left side less its right side.
#[derive(Clone)]
pub(super) struct Generator {
    pub equation: Fact,
    pub polynomial: Polynomial,
}

/// The consequences of some equations between complex numbers.
#[derive(Default)]
pub struct Ideal {
    pub(super) generators: Vec<Generator>,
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
    let mut pending = equations.to_vec();
    let mut new_atoms: Vec<_> = more.collect();
    let mut atoms = BTreeSet::new();
    let mut generators = Vec::new();
    loop {
        for atom in new_atoms.drain(..) {
            if atoms.insert(atom) {
                pending.extend(relation(cx, reading::atom(cx, atom)));
            }
        }
        let Some(equation) = pending.pop() else { break };
        let [left, right] = cx.sides(equation);
        let polynomial = reading::difference(cx, left, right)?;
        new_atoms.extend(polynomial.atoms());
        generators.push(Generator { equation, polynomial });
    }
    Some(Ideal { atoms, ..generated_by(cx, generators) })
}

/// The ideal of these equations alone.
pub(super) fn generated_by(cx: &mut Reasoner, generators: Vec<Generator>) -> Ideal {
    let mut members = Vec::new();
    for (number, generator) in generators.iter().enumerate() {
        let mut cofactors = vec![Polynomial::default(); number];
        cofactors.push(Polynomial::constant(whole(1)));
        members.push(Member { polynomial: generator.polynomial.clone(), cofactors });
    }
    let mut basis = Vec::new();
    // An unfinished basis still proves much, so running out of fuel here is no failure.
    cx.with_share(3, |cx| complete(cx, &mut basis, members));
    Ideal { generators, basis, atoms: BTreeSet::new() }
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
        if own.atoms().is_empty() {
            return Some(());
        }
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
                let factor = -coefficient;
                let size = 1 + coefficient.numer().bits() as usize / 64;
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

/// The multiples of the ideal's equations that add up to `polynomial`, each as its cofactor and its
/// equation, if there are any.
pub(super) fn certificate(
    cx: &mut Reasoner,
    ideal: &Ideal,
    polynomial: &Polynomial,
) -> Option<Vec<(Polynomial, Generator)>> {
    let member = Member { polynomial: polynomial.scaled(&whole(-1)), cofactors: Vec::new() };
    let rest = divide(cx, &ideal.basis, member, true)?;
    if !rest.polynomial.is_zero() {
        return None;
    }
    let multiples = rest.cofactors.into_iter().zip(ideal.generators.iter().cloned());
    Some(multiples.filter(|(cofactor, _)| !cofactor.is_zero()).collect())
}
