//! Reading stored proofs, and writing found ones.

mod common;

use common::{LOGIC, lemma, theory};
use mmcore::database::Fault;
use mmcore::kernel;
use mmcore::proof::{
    Certificate, Outline, Proof, ProofError, ProofSource, StoredProofs, certify, layout,
};
use mmcore::term::{Context, Theory};

/// Certifies a chain of lemmas, each of which proves the only hypothesis of the next.
fn certify_chain(
    theory: &Theory,
    theorem: &str,
    labels: &[&str],
) -> Result<Certificate, ProofError> {
    let outline = Outline::default();
    let add = |below: Option<_>, label| {
        Some(outline.add_ground(theory.database.lookup(label).unwrap(), below.as_slice()))
    };
    let root = labels.iter().fold(None, add).unwrap();
    certify(theory, &mut Context::new(theory, lemma(theory, theorem)), &outline, root)
}

#[test]
fn a_stored_proof_gives_its_distinct_steps() {
    let theory = theory(LOGIC);
    let mut context = Context::new(&theory, lemma(&theory, "swap"));
    let steps = Proof::stored(&theory, &mut context).unwrap().steps;
    let shown: Vec<_> = steps
        .iter()
        .map(|step| (theory.database.label(step.label()), &step.premises[..]))
        .collect();
    assert_eq!(shown, [("id", &[][..]), ("right", &[0]), ("left", &[0]), ("both", &[1, 2])]);
    assert_eq!(theory.spell(&context.terms, steps[1].conclusion), r"( ( ph /\ ps ) -> ps )");
    assert_eq!(steps[3].conclusion, context.goal);
}

#[test]
fn stored_proofs_survive_the_trip_through_an_outline() {
    let theory = theory(LOGIC);
    for label in ["swap", "chain", "allequal"] {
        let mut context = Context::new(&theory, lemma(&theory, label));
        let (outline, root) = StoredProofs.proof(&theory, context.theorem).unwrap();
        let stored = Proof::stored(&theory, &mut context).unwrap();
        let certificate = certify(&theory, &mut context, &outline, root).unwrap();
        assert_eq!(certificate.text, stored.compressed(&theory, &context));
    }
    assert!(StoredProofs.proof(&theory, lemma(&theory, "rotate")).is_none());
}

#[test]
fn syntax_theorems_are_preferred_on_writing() {
    let certificate = certify_chain(&theory(LOGIC), "allequal", &["equid", "gen"]).unwrap();
    assert_eq!(certificate.text, "( weq equid gen ) AACBADE");
}

#[test]
fn dummies_get_exactly_the_pairs_that_they_need() {
    let theory = theory(LOGIC);
    let Certificate { text, disjoint, .. } =
        certify_chain(&theory, "reflexive", &["twothings", "nonempty"]).unwrap();
    let shown: Vec<_> = disjoint.iter().map(|pair| theory.database.spell(pair)).collect();
    assert_eq!(shown, ["ph y", "ph z", "x y", "x z", "y z"]);
    let theorem = theory.database.lookup("reflexive").unwrap();
    for dropped in 0..disjoint.len() {
        let rest = [&disjoint[..dropped], &disjoint[dropped + 1..]].concat();
        assert!(kernel::check(&theory.database, theorem, &text, &rest).is_err());
    }
}

#[test]
fn a_dummy_needs_a_variable_in_scope() {
    let theory =
        theory(&format!("{LOGIC} t $p |- {{ x | A. y A. z ph }} = {{ x | A. y A. z ph }} $= ? $."));
    let failure = certify_chain(&theory, "t", &["twothings", "nonempty"]);
    assert_eq!(failure, Err(ProofError::OutOfVariables("setvar".into())));
}

#[test]
fn the_kernel_has_the_last_word() {
    let theory = theory(&format!("{LOGIC} false-same $p |- -. x = x $= ? $."));
    let failure = certify_chain(&theory, "false-same", &["equid", "unequal"]);
    assert!(matches!(failure, Err(ProofError::Rejected(Fault::SharedVariable { .. }))));
    assert_eq!(certify_chain(&theory, "false-same", &["equid"]), Err(ProofError::Inconsistent));
}

#[test]
fn long_label_lists_use_several_letters_a_number() {
    let mut text = String::from("$c |- wff c0 $. w0 $a wff c0 $. s0 $a |- c0 $.");
    for i in 1..=130 {
        text += &format!(
            " $c c{i} $. w{i} $a wff c{i} $. ${{ h{i} $e |- c{} $. s{i} $a |- c{i} $. $}}",
            i - 1
        );
    }
    let labels: Vec<_> = (0..=130).map(|i| format!("s{i}")).collect();
    let labels: Vec<_> = labels.iter().map(String::as_str).collect();
    let certificate =
        certify_chain(&theory(&(text + " t $p |- c130 $= ? $.")), "t", &labels).unwrap();
    assert!(certificate.text.contains("STUAUB") && certificate.text.contains("YSYTUUAUUB"));
}

#[test]
fn every_form_of_a_proof_reads_alike() {
    let stored = "( wa id right left both ) ABCZBAHABHDZEHABIFG";
    let packed = "wph wps 1:wa wps wph 1 wph wps 1 2:id right 1 wph wps 2 left both";
    let both = "wps=wps wph=wph 1:wph=wa 2:left.1=id wph=1 wch=wps wps=wph both.2=left \
        right.1=2 wph=1 wps=wph wch=wps both.1=right wch=wph wps=wps wph=1 swap=both";
    for text in [packed, both] {
        let theory = theory(&LOGIC.replace(stored, text));
        let mut context = Context::new(&theory, lemma(&theory, "swap"));
        let proof = Proof::stored(&theory, &mut context).unwrap();
        assert_eq!(proof.compressed(&theory, &context), stored);
        let (outline, root) = StoredProofs.proof(&theory, context.theorem).unwrap();
        assert_eq!(certify(&theory, &mut context, &outline, root).unwrap().text, stored);
        let label = theory.database.lookup("swap").unwrap();
        let again = Proof::recompress(&theory.database, label, text.as_bytes(), 4);
        assert_eq!(again.as_deref(), Some(stored));
    }
}

#[test]
fn lines_never_look_like_the_obsolete_format() {
    assert_eq!(layout("( ) A", 2), ["  (  ) A $."]);
    assert_eq!(layout("( a ) UUAUVA", 2), ["  ( a ) UUAUVA $."]);
    // Here the end of the line parts the only `UU`.
    let first = format!("( a ) {}U", "A".repeat(72));
    assert_eq!(layout(&format!("{first}UAUVA"), 0), [&first, "UAU VA $."]);
}
