use super::Rule;

pub struct Divisibility;

impl Rule for Divisibility {
    fn name(&self) -> &'static str {
        "divisibility"
    }
}
