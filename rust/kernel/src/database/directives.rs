//! The commands in `$j` comments.

use super::Database;

impl Database {
    /// Each `$j` command as a list of words, without their quotes.
    pub fn commands(&self) -> impl Iterator<Item = Vec<&str>> {
        self.directives.iter().flat_map(|&span| commands(self.text(span)))
    }
}

fn commands(mut rest: &str) -> Vec<Vec<&str>> {
    let mut commands = Vec::new();
    let mut words = Vec::new();
    loop {
        rest = rest.trim_start();
        match rest.chars().next() {
            None => return commands,
            Some(';') => {
                commands.push(std::mem::take(&mut words));
                rest = &rest[1..];
            }
            Some('/') if rest.starts_with("/*") => {
                rest = rest.split_once("*/").map_or("", |(_, after)| after);
            }
            Some(quote @ ('\'' | '"')) => {
                let (word, after) = rest[1..].split_once(quote).unwrap_or_default();
                words.push(word);
                rest = after;
            }
            Some(_) => {
                let end = rest.find(|c: char| c.is_whitespace() || c == ';');
                let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
                words.push(word);
                rest = after;
            }
        }
    }
}

#[test]
fn quotes_protect_semicolons_and_comments_are_skipped() {
    let found = commands(" syntax '|-' as \"wff\"; /* a; b */ mark ';'; unfinished 'x");
    assert_eq!(found, [vec!["syntax", "|-", "as", "wff"], vec!["mark", ";"]]);
}
