//! Cutting a test down, and the command that reproduces it.

use irpad_engine::Engine;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::sharing::Sharing;

fn sharing(text: &str, only: Option<&str>) -> Sharing {
    let query = Query::Sharing { only: only.map(String::from) };
    let Ok(Answer::Sharing(sharing)) = Engine::full().answer(&Request { work: Work::new(text), query })
    else {
        panic!("no answer")
    };
    *sharing
}

/// The text, and its verdict.
fn cut(text: &str, function: &str) -> (String, String) {
    let excerpt = sharing(text, Some(function)).excerpt.unwrap();
    let verdict = excerpt.summary.split_once(". ").unwrap().1.into();
    (Work::from_fragment(&excerpt.fragment.unwrap()).unwrap().text, verdict)
}

/// Each line starts with the functions that keep it.
const MARKED: &str = r#"fg|; REQUIRES: x86-registered-target
fg|; RUN: opt -S %s | FileCheck %s
f |; RUN: opt -S %s | FileCheck %s \
f |; RUN:   --check-prefix=CHECK-F
fg|
fg|target triple = "x86_64"
f |%pair = type { i8, i8 }
 g|; CHECK: @text = constant
 g|@text = constant [3 x i8] c"};{"
fg|
f |; About f.
f |define { i8, i8 } @f(%pair %p) #0
f |{
f |; CHECK-LABEL: @f(
f |; CHECK-F: call
f |  %r = call { i8, i8 } @h(), !note !0
f |  ret { i8, i8 } %r
f |}
f |
f |declare { i8, i8 } @h()
 g|define ptr @"g g"() {
 g|  ret ptr @text ; not @f
 g|}
fg|
f |attributes #0 = { nounwind }
f |!0 = !{!1}
f |!1 = !{}
 g|; CHECK: ret ptr
f |; CHECK: nounwind
"#;

fn unmarked(function: &str) -> String {
    let lines = MARKED.lines().map(|line| line.split_once('|').unwrap());
    lines.filter(|(marks, _)| marks.contains(function)).flat_map(|(_, line)| [line, "\n"]).collect()
}

#[test]
fn a_function_keeps_what_it_mentions_and_its_own_checks() {
    let whole = unmarked("");
    assert_eq!(sharing(&whole, None).functions, ["@f", "@\"g g\""]);
    assert_eq!(cut(&whole, "@f"), (unmarked("f"), "2 passed.".into()));
    assert_eq!(cut(&whole, "@\"g g\""), (unmarked("g"), "1 passed.".into()));
}

#[test]
fn a_label_claims_the_checks_below_it_and_a_failure_stays() {
    let [a, b] = ["a", "b"].map(|name| format!("define void @{name}() {{\n  ret void\n}}\n"));
    let run = "; RUN: opt -S %s | FileCheck %s --check-prefixes=CHECK,B\n";
    let whole = format!("{run}{a}{b}; CHECK-LABEL: @a(\n; CHECK: wrong\n; B-LABEL: @b(\n");
    assert_eq!(
        cut(&whole, "@a"),
        (format!("{run}{a}; CHECK-LABEL: @a(\n; CHECK: wrong\n; B: {{{{.*}}}}\n"), "1 failed.".into())
    );
}

#[test]
fn the_command_calls_irpad_only_for_what_llvm_lacks() {
    let command = |text: &str| sharing(text, None).reproduction.unwrap().command;
    assert_eq!(
        command("; RUN: opt -passes=dce -S <%s|FileCheck %s"),
        "opt -passes=dce -S < test.ll | FileCheck test.ll"
    );
    assert_eq!(command("declare void @f()"), "irpad opt -S -passes=expand-vp < test.ll");
    let prepared = "; RUN: opt -S %s -o %t\n; RUN: opt -S %s\n; RUN: FileCheck %s < %t\n; CHECK: x";
    assert_eq!(command(prepared), "opt -S test.ll -o ./test.ll.tmp\nFileCheck test.ll < ./test.ll.tmp");
}

#[test]
#[cfg(unix)]
fn a_shell_writes_the_test_as_it_is() {
    let text = "; RUN: cat %s\nEND_OF_TEST\n; $(echo x) `echo y` \\\n\t')\n";
    let script = sharing(text, None).reproduction.unwrap().script.unwrap();
    let shell = std::process::Command::new("sh")
        .args(["-c", &script])
        .env("TMPDIR", env!("CARGO_TARGET_TMPDIR"))
        .output();
    assert_eq!(shell.unwrap().stdout, text.as_bytes());
    assert_eq!(sharing("; RUN: cat %s\n; \x1b[201~", None).reproduction.unwrap().script, None);
}
