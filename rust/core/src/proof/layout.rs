//! Breaks a compressed proof into lines, as the reference program does when it saves one.

const WIDTH: usize = 79;

/// The lines of `proof` and its closing `$.`, each indented by `indent` spaces.
pub fn layout(proof: &str, indent: usize) -> Vec<String> {
    let margin = " ".repeat(indent.min(WIDTH / 2));
    let (labels, mut letters) =
        proof.rfind(") ").map_or((proof, ""), |at| (&proof[..=at], &proof[at + 2..]));
    let mut lines = Vec::<String>::new();
    let add = |lines: &mut Vec<String>, word: &str| match lines
        .last_mut()
        .filter(|line| line.len() + 1 + word.len() <= WIDTH)
    {
        Some(line) => line.extend([" ", word]),
        None => lines.push(format!("{margin}{word}")),
    };
    labels.split_whitespace().for_each(|word| add(&mut lines, word));
    // The letters may break anywhere, so they fill every line.
    while !letters.is_empty() {
        let room = lines
            .last()
            .and_then(|line| WIDTH.checked_sub(line.len() + 1))
            .filter(|&room| room > 0);
        let (part, rest) =
            letters.split_at(letters.ceil_char_boundary(room.unwrap_or(WIDTH - margin.len())));
        add(&mut lines, part);
        letters = rest;
    }
    add(&mut lines, "$.");
    lines
}
