//! Finds positive multiples of a system's inequalities that add up to `0 < 0`, and proves `F.` by them.
//!
//! The proof singles out one inequality, and derives its opposite from the others. Where that one
//! is the negated goal, its opposite is the goal, and so the proof is a direct one.

use super::combination::Combination;
use super::comparisons::{self, is_sign};
use super::program::{Inequality, contradiction, small_contradiction};
use super::system::{self, Ground, Row, System};
use crate::rules::ring::{Polynomial, common_scale};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner, ring};

/// Rows, each with its multiplier.
type Multiples = Vec<(Row, Number)>;

/// Proves `F.` if the inequalities contradict one another when each monomial counts as a variable.
pub(super) fn refute_linearly(cx: &mut Reasoner, system: &System) -> Option<Fact> {
    let mut multiples = solve(cx, &system.rows)?;
    if system.depth <= cx.settings.order.max_shortening_depth {
        cx.with_share(3, |cx| shorten(cx, system, &mut multiples));
    }
    cx.with_effort(0, |cx| cx.writing(|cx| refute_by(cx, system, multiples)))
}

fn solve(cx: &mut Reasoner, rows: &[Row]) -> Option<Multiples> {
    let inequalities: Vec<_> = rows.iter().map(|row| &row.inequality).collect();
    system::burn_for_program(cx, &inequalities)?;
    let multipliers = contradiction(&inequalities)?;
    Some(multipliers.into_iter().map(|(place, number)| (rows[place].clone(), number)).collect())
}

/// About how long the proof of a row is, with that of its place in the sum.
fn length(row: &Row) -> usize {
    let terms = row.inequality.polynomial.terms().len();
    match row.ground {
        Ground::One => 1,
        Ground::Given(_) => 2 + terms,
        Ground::Tightened(_) => 4 + terms,
        Ground::Square(_) | Ground::Product(..) => 4 + 3 * terms,
    }
}

/// The same for a certificate. Each multiplier but 1 has to be multiplied out, digit by digit.
fn total(multiples: &Multiples) -> usize {
    let factor = whole_factor(multiples);
    let mut total = 0;
    for (row, multiplier) in multiples {
        total += length(row);
        let bits = (multiplier * &factor).numer().bits() as usize;
        if !is_slack(row) && bits > 1 {
            total += row.inequality.polynomial.terms().len() * bits / 2;
        }
    }
    total
}

fn is_slack(row: &Row) -> bool {
    matches!(row.ground, Ground::One)
}

/// The least factor that makes all multipliers whole, apart from the slack.
fn whole_factor(multiples: &Multiples) -> Number {
    common_scale(multiples.iter().filter(|it| !is_slack(&it.0)).map(|it| &it.1))
}

/// Looks for a certificate with fewer terms and smaller multipliers.
fn shorten(cx: &mut Reasoner, system: &System, best: &mut Multiples) -> Option<()> {
    // Two opposite bounds on one term may stand in for the slack. Such rows go first.
    if best.len() > 3 && !best.iter().any(|it| is_slack(&it.0)) {
        let own = best.iter().map(|it| &it.0).chain(system.rows.first());
        drop_rows(cx, own.cloned().collect(), best);
    }
    let first_rows = system.rows.iter().take(cx.settings.order.max_shortening_rows);
    let mut candidates = Vec::<Row>::new();
    for row in first_rows.chain(best.iter().map(|it| &it.0)) {
        if candidates.iter().any(|other| other.inequality == row.inequality) {
            continue;
        }
        candidates.push(row.clone());
        if let Ground::Tightened(fact) = row.ground {
            let polynomial = &row.inequality.polynomial + &Polynomial::constant(whole(1));
            let inequality = Inequality { polynomial, is_strict: true };
            candidates.push(Row { inequality, ground: Ground::Given(fact) });
        }
    }
    drop_rows(cx, candidates.clone(), best);
    let factor = whole_factor(best);
    if best.iter().all(|(row, multiplier)| is_slack(row) || multiplier * &factor <= whole(3)) {
        return Some(());
    }
    // A corner of the linear program has few rows, but it may have large multipliers.
    let inequalities: Vec<_> = candidates.iter().map(|row| &row.inequality).collect();
    let costs: Vec<_> = candidates.iter().map(length).collect();
    cx.burn(1000 * candidates.len())?;
    let found = small_contradiction(&inequalities, &costs)?;
    let found = found.into_iter().map(|(place, it)| (candidates[place].clone(), it)).collect();
    if total(&found) < total(best) {
        *best = found;
    }
    Some(())
}

/// Does without each row of the best certificate in turn, and keeps any shorter one.
fn drop_rows(cx: &mut Reasoner, mut candidates: Vec<Row>, best: &mut Multiples) {
    let mut tried = Vec::new();
    while !cx.is_spent() {
        let untried = best.iter().map(|it| &it.0).filter(|row| !tried.contains(&row.inequality));
        let Some(longest) = untried.max_by_key(|row| length(row)) else { return };
        let left_out = longest.inequality.clone();
        let mut others = candidates.clone();
        others.retain(|row| row.inequality != left_out);
        if let Some(found) = solve(cx, &others).filter(|found| total(found) < total(best)) {
            *best = found;
            candidates = others;
        }
        tried.push(left_out);
    }
}

fn refute_by(cx: &mut Reasoner, system: &System, multiples: Multiples) -> Option<Fact> {
    let factor = whole_factor(&multiples);
    let mut parts = Vec::new();
    let mut slack = whole(0);
    for (row, multiplier) in &multiples {
        if is_slack(row) {
            slack = multiplier * &factor;
        } else {
            parts.push((prove_row(cx, system, row)?, multiplier * &factor));
        }
    }

    let latest = cx.facts[cx.scope()].assumed.last().copied();
    let place = (0..parts.len()).max_by_key(|&place| {
        let (fact, multiplier) = &parts[place];
        let is_latest = latest.is_some_and(|it| cx.facts[fact.id].used.contains(&it));
        (is_latest, *multiplier == whole(1))
    })?;
    let (denied, scale) = parts.remove(place);
    let [left, right] = cx.sides(denied);
    let (opposite, statement) = if comparisons::is_strict(cx, denied) {
        ("<_", "A e. RR & B e. RR & A <_ B => -. B < A")
    } else {
        ("<", "A e. RR & B e. RR & A < B => -. B <_ A")
    };
    let opposite = cx.make(opposite, &[right, left])?;
    let opposite = Combination { ideal: &system.ideal, scale, parts, slack }.prove(cx, opposite)?;
    let denial = cx.by(statement, &[opposite])?;
    let absurd = cx.make("F.", &[])?;
    cx.conclude("ph & -. ph => ps", absurd, &[denied, denial])
}

/// An inequality whose right side less its left side is the row's polynomial.
fn prove_row(cx: &mut Reasoner, system: &System, row: &Row) -> Option<Fact> {
    match row.ground {
        Ground::One => cx.by("=> 0 < 1", &[]),
        Ground::Given(fact) => Some(fact),
        // The 1 joins a side that has no variables, so that the other stays as it is.
        Ground::Tightened(fact) if cx.node(cx.result(fact)).rigid == 0 => {
            cx.by("A e. ZZ & B e. ZZ & A < B => A <_ ( B - 1 )", &[fact])
        }
        Ground::Tightened(fact) => cx.by("A e. ZZ & B e. ZZ & A < B => ( A + 1 ) <_ B", &[fact]),
        Ground::Square(ref root) => {
            let root = ring::spelled(cx, root)?;
            cx.by_with("A e. RR => 0 <_ ( A ^ 2 )", &[root], &[])
        }
        Ground::Product(first, second) => {
            let mut first = prove_row(cx, system, &system.rows[first])?;
            let mut second = prove_row(cx, system, &system.rows[second])?;
            if !is_sign(cx, first) {
                std::mem::swap(&mut first, &mut second);
            }
            if !is_sign(cx, first) {
                first = comparisons::as_sign(cx, first)?;
                second = comparisons::as_sign(cx, second)?;
            }
            comparisons::multiplied(cx, first, second)
        }
    }
}
