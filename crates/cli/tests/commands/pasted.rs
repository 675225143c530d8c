//! `irpad explain`, `irpad share` and `irpad reduce` on what LLVM 22's own tools print.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use irpad_protocol::permalink::Work;

use crate::Desk;

const FAILING: &str = "; RUN: opt -S -passes=mem2reg %s | FileCheck %s\n; CHECK: add nsw i32 %i\n";
const CRASHING: &str = "; RUN: opt -S -passes=dce,trigger-crash-function < %s\n";
const LOOP: &str = "define i32 @f(i32 %n) {\nentry:\n  %slot = alloca i32\n  br label %loop\nloop:\n  \
    %i = phi i32 [ 0, %entry ], [ %k, %loop ]\n  %k = add i32 %i, 1\n  store i32 %k, ptr %slot\n  \
    %c = icmp slt i32 %k, %n\n  br i1 %c, label %loop, label %out\nout:\n  %r = load i32, ptr %slot\n  ret i32 %r\n}\n";

const CONFIG: &str = "import lit.formats, os\nconfig.name = 'Demo'\nconfig.suffixes = ['.ll']\n\
    config.test_format = lit.formats.ShTest('bash' in lit_config.params)\nconfig.environment['PATH'] = os.environ['PATH']\n";

/// With the words that put LLVM 22 on the path, if it is installed.
fn desk() -> Option<(Desk, String)> {
    let found = Command::new(std::env::var("LLVM_CONFIG").unwrap_or("llvm-config-22".into()))
        .arg("--bindir")
        .output();
    let folder =
        String::from_utf8(found.inspect_err(|_| eprintln!("skipped: LLVM 22 is not installed")).ok()?.stdout)
            .ok()?;
    let [failing, crashing] = [FAILING, CRASHING].map(|head| format!("{head}{LOOP}"));
    let desk = Desk(tempfile::tempdir().unwrap());
    for (name, text) in [("a.ll", &*failing), ("b.ll", &crashing), ("lit.cfg", CONFIG)] {
        std::fs::write(desk.path(name), text).unwrap();
    }
    Some((desk, format!("PATH={}:/usr/bin:/bin;", folder.trim())))
}

fn linked(stdout: &str) -> Work {
    Work::from_fragment(&stdout.trim()[stdout.find('#').unwrap()..]).unwrap()
}

#[test]
fn lits_log_is_explained_and_joined_to_its_test() {
    let Some((desk, llvm)) = desk() else { return };
    for lit in ["lit -v .", "lit -v -Dbash . | sed 's/$/\\r/'", "FILECHECK_OPTS=-color lit -sv ."] {
        let lit = format!("{llvm} ({}) > log 2>&1; irpad explain log", lit.replace("-sv", "-s -v"));
        let facts = [
            "2 tests failed",
            "Demo :: a.ll",
            "line 2: CHECK: expected",
            "'trigger-crash-function' on @f",
            CRASHING,
        ];
        desk.run(&lit).expect(0, &facts);
        assert!(linked(&desk.run("irpad share log").expect(0, &["Read as a log"]).stdout).is_printout);
        assert!(!linked(&desk.run("irpad share --as-is log").stdout).is_printout);
    }
    desk.run(&format!("{llvm} lit -v a.ll > log; irpad share log --test b.ll"))
        .expect(1, &["not the test that failed"]);
    let work = linked(&desk.run("irpad share log --test a.ll").expect(0, &[]).stdout);
    assert!(work.recordings[0].output.ends_with("\n ret i32 %k\n}\n"), "{work:?}");
}

#[test]
fn each_kind_of_dump_names_the_passes_that_changed_something() {
    let Some((desk, llvm)) = desk() else { return };
    let opt = "opt -disable-output -passes='dce,mem2reg,loop(indvars),dce' a.ll";
    for flags in [
        "-print-after-all",
        "-print-before-all",
        "-print-changed",
        "-print-changed=cdiff",
        "-print-after-all -print-module-scope",
    ] {
        let done = desk.run(&format!("{llvm} {opt} {flags} 2>&1 | sed 's/$/\\r/' | irpad explain"));
        let done = done.expect(0, &["2  PromotePass on @f\n", "IndVarSimplifyPass on loop %loop in @f"]);
        assert!(!done.stdout.contains("LoopSimplifyPass"), "{flags}: {}", done.stdout);
    }
    let llc = format!("{llvm} llc -mtriple=x86_64 a.ll -o /dev/null -print-after-all 2>&1 | irpad explain");
    desk.run(&llc).expect(0, &["Virtual Register Rewriter on @f\n"]);
    desk.run("irpad explain a.ll").expect(1, &["a.ll: it has no failure"]);
}

#[test]
fn bitcode_is_shared_as_text() {
    let Some((desk, llvm)) = desk() else { return };
    let done = desk.run(&format!("{llvm} llvm-as a.ll && irpad share a.bc")).expect(0, &["with llvm-dis"]);
    assert!(linked(&done.stdout).text.contains("%k = add i32 %i, 1"));
    desk.run("irpad share a.bc").expect(1, &["no llvm-dis or opt"]);
}

#[test]
fn a_crash_is_reduced_with_the_users_tools() {
    let Some((desk, llvm)) = desk() else { return };
    let done = desk.run(&format!("{llvm} irpad reduce --tools \"${{PATH%%:*}}\" b.ll"));
    let done = done.expect(0, &["opt crashes in the pass 'trigger-crash-function': reduced from 15 lines"]);
    assert_eq!(done.stdout, format!("{CRASHING}\ndefine void @f() {{\nentry:\n  ret void\n}}\n"));
}

#[test]
fn an_interrupted_reduction_prints_what_it_has() {
    let desk = Desk::with(&[("t.ll", &format!("; RUN: tool %s\n{LOOP}"))]);
    let lifeline = desk.lifeline("lifeline");
    desk.program(
        "bin/tool",
        &format!("grep -q alloca \"$1\" || {{ echo > \"{}\"; sleep 60; }}; exit 1", lifeline.display()),
    );
    let child = desk
        .command("exec \"$IRPAD\" reduce t.ll")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(std::fs::File::open(lifeline).unwrap()).read_line(&mut String::new()).unwrap();
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).contains("%slot = alloca i32"));
}
