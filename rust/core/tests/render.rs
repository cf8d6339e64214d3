//! Diagnostics as a terminal shows them.

mod common;

use common::strategies::seeded;
use common::{LOGIC, read};
use mmcore::{kernel, render};
use proptest::prelude::*;

const BASE: &str = "$c |- wff ( ) > $. $v p q $. wp $f wff p $. wq $f wff q $.
    wi $a wff ( p > q ) $. same $a |- ( p > p ) $.
    ${ mp.1 $e |- p $. mp.2 $e |- ( p > q ) $. mp $a |- q $. $}
    ${ $d p q $. apart $a |- ( p > q ) $. $}\n";

#[test]
fn a_report_gives_file_line_source_and_theorem() {
    let database =
        read(&format!("{BASE}\r\nt $p |- ( q > p ) $=\r\n\twq wp apart $.\r\n")).unwrap();
    let report = render(&kernel::verify(&database).errors[0]);
    let expected = "`apart` needs `$d q p`, which is missing
 --> test.mm:7:8
  |
7 |  wq wp apart $.
  |        ^^^^^ in the proof of t";
    assert_eq!(report, expected);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn damage_gives_a_report_that_renders(at in 0..LOGIC.len(), cut in 0..8_usize, patch in "[$(){}.=?ZU a\n\t\r\u{e9}]{0,3}") {
        let text = format!("{}{patch}{}", &LOGIC[..at], &LOGIC[(at + cut).min(LOGIC.len())..]);
        let errors = read(&text).map_or_else(|error| vec![error], |database| kernel::verify(&database).errors);
        for error in errors {
            prop_assert!(render(&error).contains("test.mm:"), "{error}");
        }
    }
}
