//! `irpad validate` with Z3, and without it.

use std::process::Command;

const PAIR: &str = "
define i32 @src(i32 %a) {
  %r = mul i32 %a, 8
  ret i32 %r
}
define i32 @tgt(i32 %a) {
  %r = shl i32 %a, 3
  ret i32 %r
}";

/// The status and all that it prints, with no programs on `PATH`.
fn validate(flags: &[&str]) -> (Option<i32>, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, PAIR).unwrap();
    let mut irpad = Command::new(env!("CARGO_BIN_EXE_irpad"));
    let output = irpad
        .args(["validate", "--inputs=20"])
        .args(flags)
        .arg(file.path())
        .env_remove("PATH")
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn without_a_solver_the_verdict_says_how_to_get_one() {
    let (status, text) = validate(&[]);
    assert!(
        status == Some(0) && text.starts_with("@src: no counterexample") && text.contains("For a proof"),
        "{text}"
    );
    assert_eq!(validate(&["--solver=none"]).1.lines().count(), 1);
    let missing = "irpad validate: --solver no-z3: there is no such program\n";
    assert_eq!(validate(&["--solver=no-z3"]), (Some(2), missing.into()));
}

#[test]
fn the_named_solver_proves() {
    let Ok(z3) = std::env::var("Z3") else { return eprintln!("skipped: Z3 does not name the solver") };
    assert_eq!(validate(&["--solver", &z3]), (Some(0), "@src: proved, for all inputs\n".into()));
}

#[cfg(unix)]
#[test]
fn a_foreign_opt_makes_after_and_its_first_wrong_pass_is_named() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let opt = folder.path().join("opt");
    let script = "#!/bin/sh\ncase $2 in *wrong*) /bin/sed 's/%a, 8/%a, 9/' ;; *) /bin/cat ;; esac\n";
    std::fs::write(&opt, script).unwrap();
    std::fs::set_permissions(&opt, PermissionsExt::from_mode(0o755)).unwrap();
    let (status, text) = validate(&["-passes=first,wrong,last", "--opt", opt.to_str().unwrap()]);
    assert!(status == Some(1) && text.contains("changes the meaning is wrong."), "{text}");
}
