use super::Rule;

pub struct Functions;

impl Rule for Functions {
    fn name(&self) -> &'static str {
        "roots and functions"
    }
}
