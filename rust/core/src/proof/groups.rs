//! Merges `$d` pairs into few groups.

use rustc_hash::FxHashSet;

/// Two variables, by name.
type NamePair<'a> = [&'a str; 2];

/// Groups that declare all the `missing` pairs, and otherwise only `declared` ones.
///
/// A group lists its variables in the given `order`. Its `$d` statement is at most `width` long,
/// unless it is a single pair.
pub fn disjoint_groups<'a>(
    order: &[&'a str],
    missing: &[NamePair<'a>],
    declared: &[NamePair<'a>],
    width: usize,
) -> Vec<Vec<&'a str>> {
    let both_ways = |&[a, b]: &NamePair<'a>| [[a, b], [b, a]];
    let allowed: FxHashSet<_> = missing.iter().chain(declared).flat_map(both_ways).collect();
    let mut missing: FxHashSet<_> = missing.iter().flat_map(both_ways).collect();
    let mut groups = Vec::new();
    for &first in order {
        loop {
            let mut group = vec![first];
            while let Some(next) = best_addition(&group, order, &missing, &allowed, width) {
                group.push(next);
            }
            if group.len() == 1 {
                break;
            }
            missing.retain(|pair| !pair.iter().all(|variable| group.contains(variable)));
            groups.push(order.iter().copied().filter(|it| group.contains(it)).collect());
        }
    }
    groups
}

/// The first of the variables that would add the most missing pairs to `group`.
fn best_addition<'a>(
    group: &[&'a str],
    order: &[&'a str],
    missing: &FxHashSet<NamePair<'a>>,
    allowed: &FxHashSet<NamePair<'a>>,
    width: usize,
) -> Option<&'a str> {
    let length = "$d $.".len() + group.iter().map(|name| name.len() + 1).sum::<usize>();
    let mut best = None;
    let mut most = 0;
    for &other in order {
        let fits = group.len() == 1 || length + other.len() < width;
        let is_allowed = group.iter().all(|&member| allowed.contains(&[member, other]));
        let gain = group.iter().filter(|&&member| missing.contains(&[member, other])).count();
        if fits && is_allowed && gain > most {
            (best, most) = (Some(other), gain);
        }
    }
    best
}
