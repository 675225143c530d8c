//! The FileCheck command's own part: flags, files and statuses. These need no LLVM.

use std::io;

use irpad_tools::flags::split_words;
use irpad_tools::{Host, filecheck};

struct Files {
    checks: &'static str,
    input: &'static str,
    options: &'static str,
}

impl Host for Files {
    fn stdin(&mut self) -> io::Result<Vec<u8>> {
        Ok(self.input.into())
    }

    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        if path == "t" { Ok(self.checks.into()) } else { Err(io::Error::other("no such file")) }
    }

    fn write(&mut self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn env(&self, name: &str) -> Option<String> {
        (name == "FILECHECK_OPTS").then(|| self.options.into())
    }
}

fn run(line: &str, mut files: Files) -> (u8, String) {
    let output = filecheck(&split_words(line), &mut files);
    (output.status, String::from_utf8(output.stderr).unwrap())
}

const FAILING: Files = Files { checks: "CHECK: hello\nCHECK: world\n", input: "hello\nword\n", options: "" };

#[test]
fn a_failure_has_filechecks_messages_and_dump() {
    let expected = "\
t:2:8: error: CHECK: expected string not found in input
CHECK: world
       ^
<stdin>:1:6: note: scanning from here
hello
     ^
<stdin>:2:1: note: possible intended match here
word
^

Input file: <stdin>
Check file: t

-dump-input=help explains the following input dump.

Input was:
<<<<<<
           1: hello\x20
check:1       ^~~~~
check:2'0          X error: no match found
           2: word\x20
check:2'0     ~~~~~
check:2'1     ?     possible intended match
>>>>>>
";
    assert_eq!(
        run("t --dump-input=never", Files { options: "-v -dump-input=fail", ..FAILING }),
        (1, expected.into())
    );
}

#[test]
fn refusals_have_filechecks_statuses() {
    let cases = [
        ("", 2, "<check-file> not specified"),
        ("u", 2, "Could not open check file 'u': no such file"),
        ("t --input-file=u", 2, "Could not open input file 'u': no such file"),
        ("t --check-prefixes=CHECK,B", 2, "error: no check strings found with prefix 'B:'"),
        ("t -DX", 2, "Missing equal sign in command-line definition '-DX'"),
        ("t --nonsense", 1, "FileCheck: Unknown command line argument"),
    ];
    for (line, status, start) in cases {
        let result = run(line, FAILING);
        assert!(result.0 == status && result.1.starts_with(start), "{line}: {result:?}");
    }
    assert_eq!(run("t", Files { input: "", ..FAILING }).0, 2);
    assert_eq!(run("t --allow-empty", Files { input: "", ..FAILING }).0, 1);
}

#[test]
fn explaining_only_adds_to_the_output() {
    let (plain, explained) = (run("t", FAILING), run("t --explain", FAILING));
    let expected = "
t:2:1: CHECK fails
  Input line 2 has `word` where the pattern has `world`.
  check       2 | CHECK: world
                |           ^
  nearest     2 | word
                |    ^
  searched the input from 1:6 to 3:1

Directives: 1 matched, 1 failed.
Input lines that no directive matches: 2.
";
    assert_eq!(explained, (plain.0, plain.1 + expected));
}

#[test]
fn lints_never_change_the_status() {
    let checks = "; RUN: opt -S -passes=dce %s | FileCheck %s\n; CHECK: ret\n; CHECK-NOT add\nret void\n";
    let files = || Files { checks, input: "ret void\n", options: "" };
    assert_eq!(run("t", files()), (0, String::new()));
    let (status, text) = run("t --explain", files());
    assert_eq!(status, 0);
    assert!(
        text.contains("fix: ; CHECK-NOT: add") && text.contains("also pass on the untransformed input"),
        "{text}"
    );
}

#[test]
fn each_refusal_names_its_limit() {
    let squares: String = (0..20).map(|n| format!(" -D#N{}=mul(N{n},N{n})", n + 1)).collect();
    let (unrolled, digits) = ("{{((ab|c){99}){99}x}}".repeat(300), "9".repeat(100_000));
    for (flags, checks, status, limit) in [
        ("", format!("CHECK: {unrolled}"), 2, "limit of 10000000 steps"),
        ("", "CHECK: [[#%.65536u,1]]".into(), 2, "limit of 65535"),
        ("", "CHECK: [[#%.256u,]]".into(), 2, "limit of 255"),
        ("", "CHECK: [[#N:]]\nCHECK-NOT: [[#N+1]]".into(), 1, "limit of 65536 bits"),
        (&format!("-D#N0=10{squares}"), "CHECK: 9".into(), 2, "limit of 65536 bits"),
    ] {
        let files = Files { checks: checks.leak(), input: digits.clone().leak(), options: "" };
        let (found, messages) = run(&format!("t {flags}"), files);
        assert!(found == status && messages.contains(limit), "{limit}: {found} {messages:.200}");
    }
}
