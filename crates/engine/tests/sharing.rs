//! Cutting a test down, and the command that reproduces it.

use irpad_engine::Engine;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::{Recording, Work};
use irpad_protocol::report::Foreign;
use irpad_protocol::sharing::Sharing;

fn sharing_of(work: Work, only: Option<&str>) -> Sharing {
    let query = Query::Sharing { only: only.map(String::from) };
    let Ok(Answer::Sharing(sharing)) = Engine::full().answer(&Request::new(work, query)) else {
        panic!("no answer")
    };
    (*sharing).clone()
}

fn sharing(text: &str, only: Option<&str>) -> Sharing {
    sharing_of(Work::new(text), only)
}

fn link(work: Work, function: &str) -> Result<Work, String> {
    Ok(Work::from_fragment(&sharing_of(work, Some(function)).excerpt.unwrap().fragment?).unwrap())
}

fn foreign(work: Work) -> Foreign {
    let Ok(Answer::Report(report)) = Engine::full().answer(&Request::new(work, Query::Report)) else {
        panic!("no report")
    };
    report.view.foreign.clone().unwrap()
}

const RUN: &str = "; RUN: opt -S < %s | FileCheck %s\n";

/// `<f>` stands for a function that returns 1, `<g>` for one that returns 2, and `<h>` for one that calls `@f`.
fn with_functions(layout: &str) -> String {
    let bodies = [("f", "ret i8 1"), ("g", "ret i8 2"), ("h", "%r = call i8 @f()\n  ret i8 %r")];
    bodies.iter().fold(layout.into(), |text: String, (name, body)| {
        text.replace(&format!("<{name}>"), &format!("define i8 @{name}() {{\n  {body}\n}}\n"))
    })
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
        (
            format!(
                "{run}{a}; CHECK-LABEL: @a(\n; CHECK: wrong\n; B-NOT: this prefix is only for other functions\n"
            ),
            "1 failed.".into()
        )
    );
}

#[test]
fn checks_go_with_their_function_wherever_they_stand() {
    let test = |layout: &str| with_functions(&format!("{RUN}{layout}"));
    for (of_f, of_g) in [
        ("<f>; CHECK: define i8 @f(\n; CHECK: ret i8 X\n", "<g>; CHECK: define i8 @g(\n; CHECK: ret i8 2\n"),
        ("; CHECK-LABEL: @f(\n<f>; CHECK: ret i8 X\n", "; CHECK-LABEL: @g(\n<g>; CHECK: ret i8 2\n"),
        ("; CHECK: ret i8 X\n<f>", "; CHECK: ret i8 2\n<g>"),
    ] {
        for (value, verdict) in [("1", "1 passed."), ("7", "1 failed.")] {
            let of_f = of_f.replace('X', value);
            let whole = test(&format!("{of_f}{of_g}"));
            assert_eq!(cut(&whole, "@f"), (test(&of_f), verdict.into()));
            assert_eq!(cut(&whole, "@g"), (test(of_g), "1 passed.".into()));
        }
    }
    let at_the_top = test("; CHECK: ret i8 1\n; CHECK: ret i8 2\n<f><g>");
    assert_eq!(cut(&at_the_top, "@g"), (test("; CHECK: ret i8 2\n<g>"), "1 passed.".into()));
}

#[test]
fn a_function_that_is_named_like_a_type_claims_only_its_own_checks() {
    let neg =
        "; CHECK-LABEL: define float @neg(\n; CHECK-NEXT: fadd\ndefine float @neg() {\n  ret float 0.0\n}\n";
    let whole = format!("{RUN}; CHECK-LABEL: @float(\ndefine void @float() {{\n  ret void\n}}\n{neg}");
    assert_eq!(cut(&whole, "@neg"), (format!("{RUN}{neg}"), "1 failed.".into()));
    assert_eq!(cut(&whole, "@float").1, "1 passed.");
}

#[test]
fn a_function_gets_no_verdict_from_the_checks_of_others() {
    let test = |layout: &str| with_functions(&format!("{RUN}{layout}"));
    let whole = test("; CHECK-LABEL: @f(\n; CHECK: wrong\n<f><g>; CHECK-LABEL: @h(\n<h>");
    assert_eq!(cut(&whole, "@h"), (test("<f>; CHECK-LABEL: @h(\n<h>"), "1 passed.".into()));
    assert_eq!(cut(&whole, "@g"), (test("<g>"), "No checks.".into()));
    let of_both = test("; CHECK-NOT: add\n<f><g>");
    assert_eq!(cut(&of_both, "@g"), (test("; CHECK-NOT: add\n<g>"), "1 passed.".into()));
}

#[test]
fn a_numbered_global_keeps_its_number() {
    let globals = "@0 = global i8 0\n@1 = global i8 1\n";
    let own = "define ptr @p() {\n  ret ptr @1 ; CHECK: ret ptr @1\n}\n";
    let whole = with_functions(&format!("{RUN}{globals}<f>{own}"));
    assert_eq!(cut(&whole, "@p"), (format!("{RUN}{globals}{own}"), "1 passed.".into()));
}

#[test]
fn a_cut_that_would_change_a_result_is_refused() {
    let refusal = |text: &str| link(Work::new(with_functions(text)), "@g").unwrap_err();
    let groups = with_functions("<f><g>").replace("@f()", "@f() cold").replace("@g()", "@g() hot");
    assert_eq!(
        refusal(&format!("{RUN}; CHECK: @g() #1\n{groups}")),
        "the check on line 2 holds only beside the rest of the test. Share the whole test instead"
    );
    assert!(refusal(&format!("{RUN}; CHECK: @g() #0\n{groups}")).contains("line 2 fails only"));
    let shared = "; CHECK: @f(\n; CHECK: ret [[T:i8]]\n<f>; CHECK: @g(\n; CHECK: ret [[T]]\n<g>";
    for run in [RUN, "; RUN: llc < %s | FileCheck %s\n"] {
        assert!(refusal(&format!("{run}{shared}")).contains("line 8 uses T, which line 3 defines"));
    }
    let counted = "; RUN: opt -S < %s | count 10\n<f><g>";
    assert!(refusal(counted).contains("line 1 would count as 'failed'"));
}

#[test]
fn attachments_go_along_or_the_cut_is_refused() {
    let with_after =
        |after| Work { after: Some(with_functions(after)), ..Work::new(with_functions("<f><g>")) };
    assert_eq!(link(with_after("<g><f>"), "@g").unwrap().after, Some(with_functions("<g>")));
    assert!(link(with_after("<f>"), "@g").unwrap_err().contains("After"));

    let work = Work::new(with_functions("; RUN: llc < %s | FileCheck %s\n; CHECK: f:\n<f>; CHECK: g:\n<g>"));
    assert!(cut(&work.text, "@g").1.contains("could not be compared"));
    let (command, input) = foreign(work.clone()).key.unwrap();
    let recordings = vec![Recording { command, input, output: "f:\ng:\n".into(), ..Recording::default() }];
    assert!(link(Work { recordings, ..work }, "@g").unwrap_err().contains("recording"));
}

#[test]
fn the_other_parts_of_a_split_file_test_stay_as_they_are() {
    let test = |layout: &str| {
        let runs = "; RUN: split-file %s %t\n; RUN: opt -S %t/a.ll | FileCheck %s\n";
        with_functions(&format!("{runs};--- a.ll\n{layout};--- b.c\nint a;\n\n\nint b;\n"))
    };
    let whole = test("; CHECK: ret i8 1\n<f>; CHECK: ret i8 2\n<g>");
    assert_eq!(cut(&whole, "@f"), (test("; CHECK: ret i8 1\n<f>"), "2 passed.".into()));
}

#[test]
#[cfg(unix)]
fn a_copied_command_runs_whatever_its_substitutions() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("copied commands");
    std::fs::create_dir_all(&folder).unwrap();
    let printed = |text: &str, command: &str| {
        std::fs::write(folder.join("test.ll"), text).unwrap();
        let mut shell = std::process::Command::new("sh");
        let done = shell.args(["-c", command]).current_dir(&folder).env("TMPDIR", &folder).output().unwrap();
        String::from_utf8([done.stdout, done.stderr].concat()).unwrap()
    };
    for commands in [
        "tail -n1 %/s",
        "tail -n1 %S/test.ll",
        "tail -n1 %p/%{s:basename}",
        "printf '%%s\\n' 100%%",
        "tail -n1 %s > %/t.a\n; RUN: cat %/t.a",
        "mkdir %t && tail -n1 %s > %t/a\n; RUN: cd %t\n; RUN: tail a",
        "tail -n1 %s > %T/a && cat %T/a",
    ] {
        let test = |end| Work {
            run: Some(commands.lines().count() as u32 - 1),
            ..Work::new(format!("; RUN: {commands}{end}\n100%\n"))
        };
        let command = sharing_of(test(""), None).reproduction.unwrap().command;
        assert_eq!(printed(&test("").text, &command), "100%\n", "{command}");
        let checked = test(" | FileCheck %s");
        let script = foreign(checked.clone()).script;
        assert_eq!(printed(&checked.text, &script), "100%\n", "{script}");
    }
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
