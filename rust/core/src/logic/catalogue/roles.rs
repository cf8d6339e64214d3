//! The clauses that a procedure may apply without being told to: those that give a membership, and
//! the equations that make a term smaller.

use rustc_hash::FxHashMap;

use super::{Catalogue, ClauseId, Form};
use crate::term::{Head, TermId, Terms, Theory};

/// The most conditions of such a clause.
const MAX_CONDITIONS: usize = 9;

/// Each list of words is a bitset of clauses.
pub struct ClauseRoles {
    pub typing: Vec<u64>,
    pub shrinking: Vec<u64>,
    /// By clause: the [symbols](symbols) of its conditions. It can apply only where those occur.
    pub symbols: Vec<u128>,
    /// By a constant such as `Ring`: the clauses that take its members to another, such as `Grp`.
    pub weakenings: FxHashMap<TermId, Vec<ClauseId>>,
}

impl Catalogue {
    /// The first call finds them.
    pub fn roles(&self) -> &ClauseRoles {
        self.roles.get_or_init(|| {
            let theory = &*self.theory;
            let words = vec![0; self.clauses.len().div_ceil(64)];
            let mut roles = ClauseRoles {
                typing: words.clone(),
                shrinking: words,
                symbols: Vec::new(),
                weakenings: FxHashMap::default(),
            };
            for (number, clause) in self.clauses.iter().enumerate() {
                let form = &self[clause.forms[0]];
                let is_plain = !clause.is_equational && form.conditions.len() <= MAX_CONDITIONS;
                let is_typing = is_plain && gives_membership(theory, form);
                let is_shrinking = is_plain && shrinks(theory, form);
                roles.typing[number / 64] |= u64::from(is_typing) << (number % 64);
                roles.shrinking[number / 64] |= u64::from(is_shrinking) << (number % 64);
                if let Some(kind) = weakened_kind(theory, form) {
                    roles.weakenings.entry(kind).or_default().push(ClauseId::new(number));
                }
                let conditions = form.conditions.iter().filter(|_| is_typing || is_shrinking);
                let needed = conditions.map(|it| symbols(theory, &theory.terms, it.formula));
                roles.symbols.push(needed.fold(0, |all, more| all | more));
            }
            roles
        })
    }
}

/// A bit for each piece of notation in `term` that the procedures do not know by themselves. Several
/// share each bit.
pub fn symbols(theory: &Theory, terms: &Terms, term: TermId) -> u128 {
    let mut all = 0;
    terms.walk(term, &mut |part, node| {
        if matches!(node.head, Head::Constructor(_)) && theory.syntax.name(terms, part).is_empty() {
            all |= 1 << (node.key % 128);
        }
    });
    all
}

fn is_variable(terms: &Terms, term: TermId) -> bool {
    matches!(terms[term].head, Head::Work(..))
}

fn gives_membership(theory: &Theory, form: &Form) -> bool {
    let sides = theory.syntax.member.sides(&theory.terms, form.conclusion);
    sides.is_some_and(|sides| !sides.iter().all(|&side| is_variable(&theory.terms, side)))
}

/// The constant `K`, if the form says that every member of `K` is in another constant.
fn weakened_kind(theory: &Theory, form: &Form) -> Option<TermId> {
    let terms = &theory.terms;
    let [only] = &form.conditions[..] else { return None };
    let [member, kind] = theory.syntax.member.sides(terms, only.formula)?;
    let [same, other] = theory.syntax.member.sides(terms, form.conclusion)?;
    let is_unnamed =
        |it: TermId| !terms[it].open && terms[it].size == 1 && symbols(theory, terms, it) != 0;
    (member == same && is_variable(terms, member) && is_unnamed(kind) && is_unnamed(other))
        .then_some(kind)
}

/// Whether its right side is smaller than its left, whatever the values of the variables.
fn shrinks(theory: &Theory, form: &Form) -> bool {
    let terms = &theory.terms;
    let Some([left, right]) = theory.syntax.equals.sides(terms, form.conclusion) else {
        return false;
    };
    let [left, right] = if form.is_flipped { [right, left] } else { [left, right] };
    let mut surplus = [0_i32; 64];
    terms.work_variables(left, &mut |number| surplus[usize::from(number)] += 1);
    terms.work_variables(right, &mut |number| surplus[usize::from(number)] -= 1);
    // A definition read from right to left shrinks too, but it only folds a term into a name.
    let is_folding = form.is_flipped || terms[left].size > 6 * terms[right].size + 6;
    terms[right].size < terms[left].size && !is_folding && surplus.iter().all(|&count| count >= 0)
}
