//! The open sets of `RR` and of `CC`, which are where derivatives are taken.

use crate::rules::sums::{law_to, restate};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// ``J = ( ( TopOpen ` CCfld ) |`t field )``, where `J` is the usual name of that topology.
pub fn topology(cx: &mut Reasoner, field: TermId) -> Option<Fact> {
    if cx.name(field) == "RR" {
        let statement = "( TopOpen ` CCfld ) = ( TopOpen ` CCfld ) \
            => ( topGen ` ran (,) ) = ( ( TopOpen ` CCfld ) |`t RR )";
        return cx.by(statement, &[]);
    }
    let points = points(cx, field)?;
    cx.by("J e. _V & X = U. J => J = ( J |`t X )", &[points])
}

/// `field = U. J`
fn points(cx: &mut Reasoner, field: TermId) -> Option<Fact> {
    if cx.name(field) == "RR" {
        return cx.by("=> RR = U. ( topGen ` ran (,) )", &[]);
    }
    let on_numbers = on_field(cx, field)?;
    cx.by("J e. ( TopOn ` B ) => B = U. J", &[on_numbers])
}

/// ``J e. ( TopOn ` field )``
fn on_field(cx: &mut Reasoner, field: TermId) -> Option<Fact> {
    let statement = if cx.name(field) == "RR" {
        "=> ( topGen ` ran (,) ) e. ( TopOn ` RR )"
    } else {
        "( TopOpen ` CCfld ) = ( TopOpen ` CCfld ) => ( TopOpen ` CCfld ) e. ( TopOn ` CC )"
    };
    cx.by(statement, &[])
}

/// Proves that `set` is open in `field`. If that is given, it also learns `set C_ field`.
pub fn open(cx: &mut Reasoner, field: TermId, set: TermId) -> Option<Fact> {
    let topology = topology(cx, field)?;
    let goal = cx.make("e.", &[set, cx.sides(topology)[0]])?;
    match cx.read(set).parts() {
        _ if set == field => {
            let on_numbers = on_field(cx, field)?;
            cx.by("J e. ( TopOn ` B ) => B e. J", &[on_numbers])
        }
        ("(,)", _) => cx.conclude("=> ( A (,) B ) e. ( topGen ` ran (,) )", goal, &[]),
        ("RR+", _) => {
            let interval = cx.by("=> ( 0 (,) +oo ) = RR+", &[])?;
            let is_open = open(cx, field, cx.sides(interval)[0])?;
            restate(cx, is_open, interval)
        }
        (r"\", &[whole, point]) if whole == field => {
            let points = points(cx, field)?;
            let statement = "( TopOpen ` CCfld ) = ( TopOpen ` CCfld ) \
                => ( TopOpen ` CCfld ) e. Haus";
            if cx.name(field) == "CC" {
                cx.by(statement, &[])?;
            }
            let closed = cx.build("A e. ( Clsd ` J )", &[point, cx.sides(topology)[0]])?;
            let statement = "J e. Haus & P e. X & X = U. J => { P } e. ( Clsd ` J )";
            let closed = law_to(cx, statement, closed, &[points])?;
            cx.by(r"X = U. J & S e. ( Clsd ` J ) => ( X \ S ) e. J", &[points, closed])
        }
        _ => {
            if let Some(&definition) = cx.equations_for(set).first()
                && cx.node(cx.result(definition)).size > cx.node(set).size
            {
                let is_open = cx.nested(|cx| open(cx, field, cx.result(definition)))?;
                return restate(cx, is_open, definition);
            }
            let is_open = cx.condition(goal)?;
            let inside = cx.by("A e. B => A C_ U. B", &[is_open])?;
            let points = points(cx, field)?;
            let inside = restate(cx, inside, points)?;
            cx.learn(inside);
            Some(is_open)
        }
    }
}
