use super::Rule;

pub struct Structures;

impl Rule for Structures {
    fn name(&self) -> &'static str {
        "structures"
    }
}
