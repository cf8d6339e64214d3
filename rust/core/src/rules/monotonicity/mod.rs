use super::Rule;

pub struct Monotonicity;

impl Rule for Monotonicity {
    fn name(&self) -> &'static str {
        "monotonicity"
    }
}
