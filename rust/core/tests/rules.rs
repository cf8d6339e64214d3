//! Every rule that a decision procedure names must be a lemma of set.mm. A misspelt one would only
//! make the procedure give up, which no other test might notice.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mmcore::database::{Database, Position, Source};
use mmcore::index::Unifier;
use mmcore::proof::Outline;
use mmcore::settings::TacticSettings;
use mmcore::tactics::{Call, has_rule};
use mmcore::term::Context;
use mmcore::workspace::Workspace;

/// The string literals with `=>` in the source files under `path`.
fn rules(path: &Path, found: &mut Vec<String>) {
    let Ok(text) = std::fs::read_to_string(path) else {
        return path.read_dir().unwrap().for_each(|entry| rules(&entry.unwrap().path(), found));
    };
    let code: String = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n");
    let literals =
        code.split('"').skip(1).step_by(2).filter(|text| text.contains("=> ") && text.len() > 3);
    found.extend(literals.map(|text| text.replace("\\\n", "")));
}

#[test]
fn set_mm_has_every_rule() {
    let folder = std::env::var_os("MMCORE_DATABASES")
        .map_or("/usr/share/metamath/databases".into(), PathBuf::from);
    let Ok(database) = Database::open(&folder.join("set.mm")) else {
        return assert!(std::env::var_os("CI").is_none(), "set.mm is not available");
    };
    let theorem = Source::new("t.mm".into(), "new-theorem $p |- ph $= ? $.".into());
    let workspace =
        Workspace::new(Arc::new(database)).unwrap().with(Position::End, theorem).unwrap();
    let mut call = Call {
        theory: &workspace.theory,
        context: &mut Context::new(&workspace.theory, workspace.new_theorem().unwrap()),
        outline: &Outline::default(),
        unifier: &mut Unifier::default(),
        index: workspace.index(),
        settings: &TacticSettings::default(),
        effort: 0,
        is_root: true,
        work: 0,
        is_interrupted: &|| false,
    };
    let mut all = Vec::new();
    rules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tactics"), &mut all);
    assert!(all.len() > 300);
    all.retain(|rule| !has_rule(&mut call, rule));
    assert!(all.is_empty(), "set.mm lacks:\n{}", all.join("\n"));
}
