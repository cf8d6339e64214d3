//! The statements of the lemmas that are written as glue.

/// One step in two forms: without an antecedent, and with one.
pub type TwoForms = [&'static str; 2];

pub const DETACH: TwoForms =
    ["ph & ( ph -> ps ) => ps", "( ph -> ps ) & ( ph -> ( ps -> ch ) ) => ( ph -> ch )"];
pub const BOTH: TwoForms =
    [r"ph & ps => ( ph /\ ps )", r"( ph -> ps ) & ( ph -> ch ) => ( ph -> ( ps /\ ch ) )"];
pub const ALL_THREE: TwoForms = [
    r"ph & ps & ch => ( ph /\ ps /\ ch )",
    r"( ph -> ps ) & ( ph -> ch ) & ( ph -> th ) => ( ph -> ( ps /\ ch /\ th ) )",
];
/// A lemma without an antecedent, applied to one, two or three conjuncts.
pub const APPLY: [&str; 3] = [
    "( ph -> ps ) & ( ps -> ch ) => ( ph -> ch )",
    r"( ph -> ps ) & ( ph -> ch ) & ( ( ps /\ ch ) -> th ) => ( ph -> th )",
    r"( ph -> ps ) & ( ph -> ch ) & ( ph -> th ) & ( ( ps /\ ch /\ th ) -> ta ) => ( ph -> ta )",
];
pub const APPLY_CLOSED: [&str; 3] = [
    DETACH[0],
    r"ph & ps & ( ( ph /\ ps ) -> ch ) => ch",
    r"ph & ps & ch & ( ( ph /\ ps /\ ch ) -> th ) => th",
];
pub const FORWARD: TwoForms =
    ["ph & ( ph <-> ps ) => ps", "( ph -> ps ) & ( ph -> ( ps <-> ch ) ) => ( ph -> ch )"];
pub const BACKWARD: TwoForms =
    ["ps & ( ph <-> ps ) => ph", "( ph -> ch ) & ( ph -> ( ps <-> ch ) ) => ( ph -> ps )"];
pub const FORWARD_BY_CLOSED: &str = "( ph -> ps ) & ( ps <-> ch ) => ( ph -> ch )";
pub const BACKWARD_BY_CLOSED: &str = "( ph -> ps ) & ( ch <-> ps ) => ( ph -> ch )";
pub const SYMMETRY: TwoForms = ["A = B => B = A", "( ph -> A = B ) => ( ph -> B = A )"];
/// For each conjunct: the step that takes it from a fact, and the lemma that takes it from the
/// antecedent itself.
pub const OF_TWO: &[(TwoForms, &str)] = &[
    ([r"( ph /\ ps ) => ph", r"( th -> ( ph /\ ps ) ) => ( th -> ph )"], r"( ( ph /\ ps ) -> ph )"),
    ([r"( ph /\ ps ) => ps", r"( th -> ( ph /\ ps ) ) => ( th -> ps )"], r"( ( ph /\ ps ) -> ps )"),
];
pub const OF_THREE: &[(TwoForms, &str)] = &[
    (
        [r"( ph /\ ps /\ ch ) => ph", r"( th -> ( ph /\ ps /\ ch ) ) => ( th -> ph )"],
        r"( ( ph /\ ps /\ ch ) -> ph )",
    ),
    (
        [r"( ph /\ ps /\ ch ) => ps", r"( th -> ( ph /\ ps /\ ch ) ) => ( th -> ps )"],
        r"( ( ph /\ ps /\ ch ) -> ps )",
    ),
    (
        [r"( ph /\ ps /\ ch ) => ch", r"( th -> ( ph /\ ps /\ ch ) ) => ( th -> ch )"],
        r"( ( ph /\ ps /\ ch ) -> ch )",
    ),
];
pub const IDENTITY: &str = "( ph -> ph )";
pub const WEAKEN: &str = "ph => ( ps -> ph )";
pub const EXPORT: &str = r"( ( ph /\ ps ) -> ch ) => ( ph -> ( ps -> ch ) )";
/// Modus ponens where the minor premise has no antecedent.
pub const DETACH_CLOSED: &str = "ps & ( ph -> ( ps -> ch ) ) => ( ph -> ch )";
/// A lemma with two nested antecedents, applied to both.
pub const APPLY_TWICE: &str =
    "( ph -> ps ) & ( ph -> ch ) & ( ps -> ( ch -> th ) ) => ( ph -> th )";
pub const COMMUTE: TwoForms =
    ["( ph <-> ps ) => ( ps <-> ph )", "( ph -> ( ps <-> ch ) ) => ( ph -> ( ch <-> ps ) )"];
pub const BOTH_WAYS: TwoForms = [
    "( ph -> ps ) & ( ps -> ph ) => ( ph <-> ps )",
    "( ph -> ( ps -> ch ) ) & ( ph -> ( ch -> ps ) ) => ( ph -> ( ps <-> ch ) )",
];
pub const DIRECTIONS: [TwoForms; 2] = [
    ["( ph <-> ps ) => ( ph -> ps )", "( ph -> ( ps <-> ch ) ) => ( ph -> ( ps -> ch ) )"],
    ["( ph <-> ps ) => ( ps -> ph )", "( ph -> ( ps <-> ch ) ) => ( ph -> ( ch -> ps ) )"],
];
