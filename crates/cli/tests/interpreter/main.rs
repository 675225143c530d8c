//! `irpad run` must agree with other ways to run IR: `lli` 22, and an emulated RISC-V vector unit.

mod c_programs;
mod random_programs;
mod solver;
mod vector_unit;

use std::io::{Seek, Write};
use std::process::{Command, Output};

const IRPAD: &str = env!("CARGO_BIN_EXE_irpad");

/// Says that the test is skipped if one of them is absent.
fn are_installed(programs: &[&str]) -> bool {
    let absent = programs.iter().find(|program| Command::new(program).arg("--version").output().is_err());
    absent.inspect(|program| eprintln!("skipped: {program} is not installed")).is_none()
}

fn run(program: &str, args: &str, input: &[u8]) -> Output {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    Command::new(program).args(args.split_whitespace()).stdin(stdin).output().unwrap()
}

fn stdout_of(program: &str, args: &str, input: &[u8]) -> Vec<u8> {
    let output = run(program, args, input);
    assert!(output.status.success(), "{program} {args}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Gives the number of lines.
fn assert_same_lines(expected: &[u8], actual: &[u8], context: impl Fn(usize) -> String) -> usize {
    let [expected, actual] = [expected, actual].map(String::from_utf8_lossy);
    for (index, (expected, actual)) in expected.lines().zip(actual.lines()).enumerate() {
        assert_eq!(expected, actual, "{}", context(index));
    }
    assert_eq!(expected.lines().count(), actual.lines().count());
    assert!(!expected.is_empty());
    expected.lines().count()
}
