use super::Rule;

pub struct Sums;

impl Rule for Sums {
    fn name(&self) -> &'static str {
        "sums and products"
    }
}
