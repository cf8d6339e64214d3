//! Relates sums and products over different ranges: shifted, reversed, exchanged, split or cut short.

use num_traits::{Signed, ToPrimitive};

use super::alignment::{equal, equal_by_ring};
use super::binder::Ranging;
use super::conditions::{convert_body, law_for, law_to, law_with, require, settle_fully};
use super::on_sums;
use super::range_laws::laws;
use crate::rules::ring::{self, Monomial};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner, substitution};
use crate::term::TermId;

/// Proves that two bodies are equal.
type BodyProver = fn(&mut Reasoner, TermId, TermId) -> Option<Fact>;

/// Gives a sum the variable of the first of `sums` that can lend it, and a range of a plain kind.
pub fn standardise(cx: &mut Reasoner, term: TermId, sums: &[TermId]) -> Option<Fact> {
    let (ranging, _) = Ranging::of(cx, term)?;
    let mut renamed = None;
    for &sum in sums {
        let Some((other, _)) = Ranging::of(cx, sum) else { continue };
        if other.variable == ranging.variable {
            break;
        } else if other.is_constant(cx, term) {
            renamed = substitution::rename(cx, term, 0, other.variable);
            break;
        }
    }
    cx.in_turn(term, |_, _| renamed, plain_range)
}

fn plain_range(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let (ranging, body) = Ranging::of(cx, term)?;
    let statement = match cx.read(ranging.domain).parts() {
        ("..^", _) => "N e. ZZ => ( M ..^ N ) = ( M ... ( N - 1 ) )",
        ("singleton", &[only]) => {
            let instance = ranging.instance(cx, body, only)?;
            return law_for(cx, laws(ranging).singleton, term, &[instance]);
        }
        ("u.", _) => {
            let union = cx.reflexive(ranging.domain)?;
            return over_union(cx, term, union);
        }
        (name @ ("pair" | "triple"), _) => {
            let statement = if name == "pair" {
                "=> { A , B } = ( { A } u. { B } )"
            } else {
                "=> { A , B , C } = ( { A , B } u. { C } )"
            };
            let union = cx.rewrite(statement, ranging.domain)?;
            return over_union(cx, term, union);
        }
        _ => return None,
    };
    let range = law_for(cx, statement, ranging.domain, &[])?;
    cx.replace_at(term, &[None, Some(range), None])
}

/// Splits a sum by an equation `U = ( A u. B )` for its range, if those two are disjoint.
fn over_union(cx: &mut Reasoner, term: TermId, union: Fact) -> Option<Fact> {
    let (ranging, _) = Ranging::of(cx, term)?;
    let parts = cx.operands(cx.result(union));
    let disjoint = super::sizes::disjoint(cx, parts[0], parts[1])?;
    let split = law_for(cx, laws(ranging).union, term, &[disjoint, union])?;
    cx.in_turn(term, |_, _| Some(split), |cx, it| on_sums(cx, it, &mut plain_range))
}

/// Expresses a sum by others among `sums`. Of two equal sums, the later becomes the earlier.
pub fn relate(cx: &mut Reasoner, term: TermId, sums: &[TermId]) -> Option<Fact> {
    let mut earlier = sums.iter().take_while(|&&sum| sum != term);
    if let Some(fact) = earlier.find_map(|&sum| same_sums(cx, term, sum, equal_by_ring)) {
        return Some(fact);
    }
    let (ranging, body) = Ranging::of(cx, term)?;
    let mut ranges = Vec::new();
    for &sum in sums {
        if let Some((other, other_body)) = Ranging::of(cx, sum)
            && other_body == body
            && other.kind == ranging.kind
            && other.domain != ranging.domain
        {
            ranges.push(other.domain);
        }
    }
    if let Some(fact) = ranges.iter().find_map(|&range| without_part(cx, term, range)) {
        return Some(fact);
    }
    for &first in &ranges {
        for &second in ranges.iter().filter(|&&second| second != first) {
            if let Some(fact) = split_into(cx, term, first, second) {
                return Some(fact);
            }
        }
    }
    ranges.into_iter().find_map(|range| cut_to(cx, term, range))
}

/// Proves that two sums are equal term by term, in some order of their terms.
pub fn equal_sums(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    same_sums(cx, a, b, equal)
}

fn same_sums(cx: &mut Reasoner, a: TermId, b: TermId, prove: BodyProver) -> Option<Fact> {
    let (own, _) = Ranging::of(cx, a)?;
    let (other, _) = Ranging::of(cx, b)?;
    if own.kind != other.kind {
        return None;
    }
    exchanged(cx, a, b)
        .or_else(|| termwise(cx, a, b, prove))
        .or_else(|| reindexed(cx, a, b, false, prove))
        .or_else(|| reindexed(cx, a, b, true, prove))
}

fn termwise(cx: &mut Reasoner, a: TermId, b: TermId, prove: BodyProver) -> Option<Fact> {
    let (own, _) = Ranging::of(cx, a)?;
    let (other, target) = Ranging::of(cx, b)?;
    let mut equation = with_range(cx, a, other.domain)?;
    if own.variable != other.variable {
        equation = cx.then(equation, |cx, it| substitution::rename(cx, it, 0, other.variable))?;
    }
    cx.then(equation, |cx, it| convert_body(cx, it, &mut |cx, body| prove(cx, body, target)))
}

/// The equation between a sum and the same over `range`, whose ends must be equal to its own.
fn with_range(cx: &mut Reasoner, term: TermId, range: TermId) -> Option<Fact> {
    let own = cx.operands(term)[1];
    if own == range {
        return cx.reflexive(term);
    }
    let ([first, last], [new_first, new_last]) = (ends(cx, own)?, ends(cx, range)?);
    if distance(cx, first, new_first)? != whole(0) || distance(cx, last, new_last)? != whole(0) {
        return None;
    }
    let equations = [equal_ends(cx, first, new_first)?, equal_ends(cx, last, new_last)?];
    let ranges = cx.congruent(own, range, &equations)?;
    cx.replace_at(term, &[None, Some(ranges), None])
}

fn equal_ends(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    if a == b { cx.reflexive(a) } else { ring::by_ring(cx, a, b) }
}

fn ends(cx: &Reasoner, range: TermId) -> Option<[TermId; 2]> {
    let ("...", &[first, last]) = cx.read(range).parts() else { return None };
    Some([first, last])
}

/// `to - from`, if that is a number.
fn distance(cx: &mut Reasoner, from: TermId, to: TermId) -> Option<Number> {
    let difference = ring::difference(cx, to, from)?;
    if difference.degree() > 0 {
        return None;
    }
    Some(difference.coefficient(&Monomial::default()))
}

/// Proves `a = b` by shifting the index of `a`, or by reversing it.
fn reindexed(
    cx: &mut Reasoner,
    a: TermId,
    b: TermId,
    is_reversed: bool,
    prove: BodyProver,
) -> Option<Fact> {
    let (own, body) = Ranging::of(cx, a)?;
    let (other, _) = Ranging::of(cx, b)?;
    let ([first, last], [new_first, new_last]) = (ends(cx, own.domain)?, ends(cx, other.domain)?);
    if ring::difference(cx, last, first)? != ring::difference(cx, new_last, new_first)? {
        return None;
    }
    let offset = if is_reversed {
        &ring::polynomial(cx, new_first)? + &ring::polynomial(cx, last)?
    } else {
        ring::difference(cx, new_first, first)?
    };
    if offset.is_zero() && !is_reversed {
        return None;
    }
    let offset = ring::spelled(cx, &offset)?;
    let both = cx.equation(a, b)?;
    let is_free = other.is_constant(cx, a);
    let variable = if is_free { other.variable } else { cx.fresh_setvar(both)? };
    let index = cx.make("setvar", &[variable])?;
    let old_index = cx.make("-", &if is_reversed { [offset, index] } else { [index, offset] })?;
    let instance = own.instance(cx, body, old_index)?;
    let statement = if is_reversed { laws(own).reverse } else { laws(own).shift };
    let moved = law_for(cx, statement, a, &[instance])?;
    cx.then(moved, |cx, moved| termwise(cx, moved, b, prove))
}

/// Proves `a = b` for two double sums that differ in the order of summation.
fn exchanged(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    let (outer, inner_sum) = Ranging::of(cx, a)?;
    let (inner, body) = Ranging::of(cx, inner_sum)?;
    let (new_outer, new_inner_sum) = Ranging::of(cx, b)?;
    let (new_inner, _) = Ranging::of(cx, new_inner_sum)?;
    if outer.variable != new_inner.variable || inner.variable != new_outer.variable {
        return None;
    }
    let swapped = new_inner.around(cx, body).and_then(|it| new_outer.around(cx, it))?;
    let goal = cx.equation(a, swapped)?;
    let first = if outer == new_inner && inner == new_outer {
        law_to(cx, laws(outer).exchange, goal, &[])?
    } else {
        let before = [outer.assumption(cx)?, inner.assumption(cx)?];
        let after = [new_outer.assumption(cx)?, new_inner.assumption(cx)?];
        let regions = [cx.make("and", &before)?, cx.make("and", &after)?];
        let same_region = cx.equation(regions[0], regions[1])?;
        let same_region = triangle(cx, same_region).or_else(|| settle_fully(cx, same_region))?;
        law_to(cx, laws(outer).exchange_dependent, goal, &[same_region])?
    };
    cx.then(first, |cx, swapped| equal(cx, swapped, b))
}

/// `( ( j e. ( M ... N ) /\ k e. ( M ... j ) ) <-> ( k e. ( M ... N ) /\ j e. ( k ... N ) ) )`,
/// either way round. Arithmetic can prove it too, but takes several times the steps.
fn triangle(cx: &mut Reasoner, equivalence: TermId) -> Option<Fact> {
    fn member(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
        let ("e.", &[index, range]) = cx.read(goal).parts() else { return None };
        let [first, last] = ends(cx, range)?;
        let bounds = [above(cx, index, first, 1)?, above(cx, last, index, 1)?];
        cx.by("K e. ( ZZ>= ` M ) & N e. ( ZZ>= ` K ) => K e. ( M ... N )", &bounds)
    }
    /// ``high e. ( ZZ>= ` low )``, through at most `links` other indices.
    fn above(cx: &mut Reasoner, high: TermId, low: TermId, links: u8) -> Option<Fact> {
        let mut steps = Vec::new();
        for fact in cx.given() {
            steps.extend(cx.by("K e. ( M ... N ) => K e. ( ZZ>= ` M )", &[fact]));
            steps.extend(cx.by("K e. ( M ... N ) => N e. ( ZZ>= ` K )", &[fact]));
        }
        steps.retain(|&step| cx.sides(step)[0] == high);
        let lower = |cx: &Reasoner, step: Fact| cx.operands(cx.result(step))[1];
        if let Some(&step) = steps.iter().find(|&&step| lower(cx, step) == low) {
            return Some(step);
        }
        steps.into_iter().find_map(|step| {
            let rest = above(cx, lower(cx, step), low, links.checked_sub(1)?)?;
            cx.by("M e. ( ZZ>= ` K ) & K e. ( ZZ>= ` N ) => M e. ( ZZ>= ` N )", &[step, rest])
        })
    }
    cx.conclude_by("( ph -> ps ) & ( ps -> ph ) => ( ph <-> ps )", equivalence, &mut |cx, it| {
        let ("->", &[from, to]) = cx.read(it).parts() else { return None };
        cx.assuming(from, |cx, _| cx.conjoin(to, &mut member))
    })
}

/// Splits a sum over `A` into those over `B` and over `rest`, which must be `( A \ B )`.
fn without_part(cx: &mut Reasoner, term: TermId, rest: TermId) -> Option<Fact> {
    let (r"\", &[whole, part]) = cx.read(rest).parts() else { return None };
    if whole != cx.operands(term)[1] {
        return None;
    }
    let goal = cx.make("C_", &[part, whole])?;
    let inclusion = law_to(cx, "A e. B => { A } C_ B", goal, &[]).or_else(|| require(cx, goal))?;
    let union = cx.by(r"A C_ B => B = ( A u. ( B \ A ) )", &[inclusion])?;
    over_union(cx, term, union)
}

/// Splits a sum into those over two ranges that make up its own.
fn split_into(cx: &mut Reasoner, term: TermId, lower: TermId, upper: TermId) -> Option<Fact> {
    let (ranging, body) = Ranging::of(cx, term)?;
    let Some([first, last]) = ends(cx, ranging.domain) else {
        let union = cx.build("A = ( B u. C )", &[ranging.domain, lower, upper])?;
        let union = settle_fully(cx, union)?;
        return over_union(cx, term, union);
    };
    let ([lower_first, middle], [after, upper_last]) = (ends(cx, lower)?, ends(cx, upper)?);
    if lower_first != first || upper_last != last || distance(cx, middle, after)? != whole(1) {
        return None;
    }
    let statement = "( K + 1 ) e. ( ZZ>= ` M ) & N e. ( ZZ>= ` K ) \
        => ( M ... N ) = ( ( M ... K ) u. ( ( K + 1 ) ... N ) )";
    let values = [middle, first, last];
    let statement_inside =
        "K e. ( M ... N ) => ( M ... N ) = ( ( M ... K ) u. ( ( K + 1 ) ... N ) )";
    let union = cx.with_effort(0, |cx| cx.by_with(statement_inside, &values, &[]));
    let union = union.or_else(|| law_with(cx, statement, &values, &[]))?;
    let split = over_union(cx, term, union)?;
    let lower_sum = Ranging { domain: lower, ..ranging }.around(cx, body)?;
    let respell = &mut |cx: &mut Reasoner, sum| {
        if sum == lower_sum { None } else { with_range(cx, sum, upper) }
    };
    cx.in_turn(term, |_, _| Some(split), |cx, it| on_sums(cx, it, respell))
}

/// Takes the terms off a sum by which its range goes beyond `range` at either end.
fn cut_to(cx: &mut Reasoner, term: TermId, range: TermId) -> Option<Fact> {
    let (ranging, body) = Ranging::of(cx, term)?;
    let ([first, last], [new_first, new_last]) = (ends(cx, ranging.domain)?, ends(cx, range)?);
    let before = distance(cx, first, new_first)?;
    let after = distance(cx, new_last, last)?;
    let most = cx.settings.analysis.max_terms_cut;
    if (before.abs() + after.abs()).to_integer().to_usize()? > most {
        return None;
    }
    let (statement, end) = if after.is_positive() {
        (laws(ranging).last_term, last)
    } else if before.is_positive() {
        (laws(ranging).first_term, first)
    } else {
        // An end that falls short is left as it is. The other sum is cut there.
        let first = if before.is_negative() { first } else { new_first };
        let last = if after.is_negative() { last } else { new_last };
        let range = cx.make("...", &[first, last])?;
        return with_range(cx, term, range).filter(|&it| cx.result(it) != term);
    };
    let instance = ranging.instance(cx, body, end)?;
    let cut = law_for(cx, statement, term, &[instance])?;
    let cut_further = &mut |cx: &mut Reasoner, sum| cx.nested(|cx| cut_to(cx, sum, range));
    cx.in_turn(term, |_, _| Some(cut), |cx, it| on_sums(cx, it, cut_further))
}
