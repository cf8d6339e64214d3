//! A few small monoids, groups and rings, between them enough to refute most false identities.

use super::SetSymbol;
use super::universe::{SetId, Universe};

/// An operation on the numbers of the elements. Zero is neutral for the first operation.
type Table = fn(usize, usize) -> usize;

struct Algebra {
    name: &'static str,
    elements: &'static [&'static str],
    addition: Table,
    /// Only a ring has one.
    multiplication: Option<Table>,
}

const RESIDUES: [&str; 6] = ["0", "1", "2", "3", "4", "5"];
/// The images of 1, 2 and 3, less one, in the order of the names of the elements of S3.
const PERMUTATIONS: [[usize; 3]; 6] =
    [[0, 1, 2], [1, 0, 2], [2, 1, 0], [0, 2, 1], [1, 2, 0], [2, 0, 1]];

const fn residues<const N: usize>(name: &'static str) -> Algebra {
    Algebra {
        name,
        elements: RESIDUES.split_at(N).0,
        addition: |a, b| (a + b) % N,
        multiplication: Some(|a, b| a * b % N),
    }
}

pub const ALGEBRA_COUNT: usize = 7;
const TABLES: [Algebra; ALGEBRA_COUNT] = [
    residues::<3>("the integers mod 3"),
    Algebra {
        name: "the permutations of 1, 2 and 3",
        elements: &["id", "(1 2)", "(1 3)", "(2 3)", "(1 2 3)", "(1 3 2)"],
        addition: |a, b| {
            let composed = PERMUTATIONS[b].map(|point| PERMUTATIONS[a][point]);
            PERMUTATIONS.iter().take_while(|&&own| own != composed).count()
        },
        multiplication: None,
    },
    residues::<4>("the integers mod 4"),
    // The bits of an element are its entries, row by row.
    Algebra {
        name: "the upper triangular 2 by 2 matrices mod 2",
        elements: &[
            "[0 0; 0 0]",
            "[0 0; 0 1]",
            "[0 1; 0 0]",
            "[0 1; 0 1]",
            "[1 0; 0 0]",
            "[1 0; 0 1]",
            "[1 1; 0 0]",
            "[1 1; 0 1]",
        ],
        addition: |a, b| a ^ b,
        multiplication: Some(|a, b| {
            let corner = (a >> 2 & b >> 1 ^ a >> 1 & b) & 1;
            a & b & 0b101 | corner << 1
        }),
    },
    residues::<5>("the integers mod 5"),
    Algebra {
        name: "the monoid in which x y = x unless x = e",
        elements: &["e", "a", "b"],
        addition: |a, b| if a == 0 { b } else { a },
        multiplication: None,
    },
    Algebra {
        name: "the monoid of 0, 1 and 2 under max",
        elements: RESIDUES.split_at(3).0,
        addition: usize::max,
        multiplication: None,
    },
];

impl Algebra {
    fn inverse(&self, a: usize) -> Option<usize> {
        (0..self.elements.len()).find(|&b| (self.addition)(b, a) == 0)
    }

    fn is_group(&self) -> bool {
        (0..self.elements.len()).all(|a| self.inverse(a).is_some())
    }

    fn commutes(&self, table: Table) -> bool {
        (0..self.elements.len()).all(|a| (0..a).all(|b| table(a, b) == table(b, a)))
    }

    fn one(&self) -> Option<usize> {
        let all = 0..self.elements.len();
        let times = self.multiplication?;
        all.clone().find(|&one| all.clone().all(|a| times(one, a) == a && times(a, one) == a))
    }
}

/// The algebras as sets of one universe. Each part is built when it is first asked for.
#[derive(Default)]
pub struct Algebras {
    /// The elements of all the algebras, in their order. No two algebras share one.
    elements: Vec<SetId>,
    parts: Vec<(usize, SetSymbol, SetId)>,
}

impl Algebras {
    pub fn name(algebra: usize) -> &'static str {
        TABLES[algebra].name
    }

    pub fn element_name(&self, element: SetId) -> Option<&'static str> {
        let place = self.elements.iter().position(|&own| own == element)?;
        TABLES.iter().flat_map(|algebra| algebra.elements).nth(place).copied()
    }

    /// Whether an algebra is in a class such as `Grp`.
    pub fn is_in(algebra: usize, class: SetSymbol) -> Option<bool> {
        let algebra = &TABLES[algebra];
        Some(match class {
            SetSymbol::Monoids | SetSymbol::Everything => true,
            SetSymbol::CommutativeMonoids => algebra.commutes(algebra.addition),
            SetSymbol::Groups => algebra.is_group(),
            SetSymbol::AbelianGroups => algebra.is_group() && algebra.commutes(algebra.addition),
            SetSymbol::Rings => algebra.multiplication.is_some(),
            SetSymbol::CommutativeRings => {
                algebra.multiplication.is_some_and(|table| algebra.commutes(table))
            }
            _ => return None,
        })
    }

    /// The value at an algebra of a function such as `Base` or `+g`.
    pub fn part(&mut self, sets: &mut Universe, number: usize, part: SetSymbol) -> Option<SetId> {
        if let Some(built) = self.parts.iter().find(|it| (it.0, it.1) == (number, part)) {
            return Some(built.2);
        }
        if self.elements.is_empty() {
            let mut element = sets.ordinal(5);
            for _ in TABLES.iter().flat_map(|algebra| algebra.elements) {
                element = sets.set([element]);
                self.elements.push(element);
            }
        }
        let algebra = &TABLES[number];
        let first: usize = TABLES[..number].iter().map(|it| it.elements.len()).sum();
        let elements = &self.elements[first..][..algebra.elements.len()];
        let all = 0..elements.len();
        let mut operation = |table: &dyn Fn(usize, usize) -> Option<usize>| {
            let mut graph = Vec::new();
            for a in all.clone() {
                for b in all.clone() {
                    graph.push([sets.pair(elements[a], elements[b]), elements[table(a, b)?]]);
                }
            }
            Some(sets.relation(graph))
        };
        let built = match part {
            SetSymbol::Addition => operation(&|a, b| Some((algebra.addition)(a, b)))?,
            SetSymbol::Multiplication => operation(&|a, b| Some(algebra.multiplication?(a, b)))?,
            SetSymbol::Subtraction => {
                operation(&|a, b| Some((algebra.addition)(a, algebra.inverse(b)?)))?
            }
            SetSymbol::Inverse => {
                let graph = all.map(|a| Some([elements[a], elements[algebra.inverse(a)?]]));
                sets.relation(graph.collect::<Option<Vec<_>>>()?)
            }
            SetSymbol::Base => sets.set(elements.iter().copied()),
            SetSymbol::Zero => elements[0],
            SetSymbol::One => elements[algebra.one()?],
            _ => return None,
        };
        self.parts.push((number, part, built));
        Some(built)
    }
}

#[test]
fn each_algebra_obeys_the_laws_of_its_kind() {
    for algebra in &TABLES {
        let size = algebra.elements.len();
        let plus = algebra.addition;
        for number in 0..size.pow(3) {
            let [a, b, c] = [number % size, number / size % size, number / size / size];
            assert!(plus(a, b) < size && plus(a, 0) == a && plus(0, a) == a, "{}", algebra.name);
            assert_eq!(plus(plus(a, b), c), plus(a, plus(b, c)), "{}", algebra.name);
            let Some(times) = algebra.multiplication else { continue };
            assert!(times(a, b) < size && algebra.is_group() && algebra.one().is_some());
            assert_eq!(times(times(a, b), c), times(a, times(b, c)));
            assert_eq!(times(a, plus(b, c)), plus(times(a, b), times(a, c)));
            assert_eq!(times(plus(a, b), c), plus(times(a, c), times(b, c)));
        }
    }
}
