use super::*;

/// `constant + x * atom0 + y * atom1`
fn linear([constant, x, y]: [i64; 3]) -> Polynomial {
    let varying = &Polynomial::atom(0).scaled(&whole(x)) + &Polynomial::atom(1).scaled(&whole(y));
    &varying + &Polynomial::constant(whole(constant))
}

fn inequality(coefficients: [i64; 3], is_strict: bool) -> Inequality {
    Inequality { polynomial: linear(coefficients), is_strict }
}

#[test]
fn the_multipliers_are_whole_and_leave_out_what_is_not_needed() {
    let rows =
        [inequality([-1, 3, 0], false), inequality([0, 0, 1], false), inequality([2, -6, 0], true)];
    assert_eq!(contradiction(&rows.each_ref()), Some(vec![(0, whole(2)), (2, whole(1))]));
}

#[test]
fn small_multipliers_are_found_where_a_corner_has_large_ones() {
    let rows = [
        inequality([1, 0, 0], true),
        inequality([0, 7, 2], false),
        inequality([0, 3, 11], false),
        inequality([0, 1, -1], false),
        inequality([-1, -11, -12], false),
    ];
    let found = small_contradiction(&rows.each_ref(), &[1; 5]).unwrap();
    assert_eq!(found, [1, 2, 3, 4, 0].map(|place| (place, whole(1))));
}

#[test]
fn a_system_has_either_a_contradiction_or_a_point() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut contradictory = 0;
    for _ in 0..200 {
        let mut rows = vec![inequality([1, 0, 0], true)];
        for _ in 0..4 {
            let coefficients = [random.i64(-5..=5), random.i64(-5..=5), random.i64(1..=5)];
            let sign = if random.bool() { 1 } else { -1 };
            rows.push(inequality(coefficients.map(|it| sign * it), random.bool()));
        }
        let rows: Vec<_> = rows.iter().collect();
        if let Some(multipliers) = contradiction(&rows) {
            let mut sum = Polynomial::default();
            for (place, multiplier) in &multipliers {
                assert!(multiplier.is_positive());
                sum = &sum + &rows[*place].polynomial.scaled(multiplier);
            }
            assert!(sum.is_zero());
            assert!(multipliers.iter().any(|it| rows[it.0].is_strict));
            contradictory += 1;
        } else {
            let point = least(&rows, &Polynomial::default()).unwrap();
            assert!(rows.iter().all(|row| point.value(&row.polynomial) > -TOLERANCE));
        }
    }
    assert!((20..180).contains(&contradictory));
}

#[test]
fn the_least_value_is_at_a_corner_unless_there_is_none() {
    let rows = [inequality([-1, 1, 0], false), inequality([0, -2, 1], false)];
    let objective = linear([0, 1, 1]);
    let point = least(&rows.each_ref(), &objective).unwrap();
    assert!((point.value(&objective) - 3.0).abs() < TOLERANCE);
    assert!(least(&rows.each_ref(), &linear([0, 0, -1])).is_none());
}

#[test]
fn a_combination_has_factors_of_either_sign() {
    let pieces = [linear([0, 1, 1]), linear([1, 0, 0]), linear([0, 0, 2])];
    let factors = vec![(0, whole(1)), (2, whole(-1) / whole(2))];
    assert_eq!(sparse_combination(&linear([0, 1, 0]), &pieces), Some(factors));
    assert_eq!(sparse_combination(&linear([0, 1, 0]), &pieces[..2]), None);
}
