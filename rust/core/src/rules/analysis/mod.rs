use super::Rule;

pub struct Analysis;

impl Rule for Analysis {
    fn name(&self) -> &'static str {
        "calculus"
    }
}
