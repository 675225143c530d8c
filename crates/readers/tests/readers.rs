//! Each reader, on texts of its kind.

use std::fs;

use irpad_ir::intrinsics::Catalog;
use irpad_protocol::pasted::Interpretation;
use irpad_protocol::permalink::Work;
use irpad_readers::dump::{Dump, Form};
use irpad_readers::log::Log;

const FUNCTION: &str = "define i8 @f(i8 %a) {\n  %r = add i8 %a, 1\n  ret i8 %r\n}\n";
const TEST: &str = "; RUN: opt -S -passes=dce %s | FileCheck %s\n; CHECK:  add nsw\n\
    define i8 @f(i8 %a) {\n  %r = add i8 %a, 1\n  ret i8 %r\n}\n";

const LIT: &str = "\
-- Testing: 2 tests, 1 workers --
PASS: Demo :: b.ll (1 of 2)
FAIL: Demo :: a.ll (2 of 2)
******************** TEST 'Demo :: a.ll' FAILED ********************
Exit Code: 1

Command Output (stdout):
--
# RUN: at line 1
opt -S -passes=dce /t/a.ll | FileCheck /t/a.ll
# executed command: opt -S -passes=dce /t/a.ll
# executed command: FileCheck /t/a.ll
# .---command stderr------------
# | /t/a.ll:2:10: error: CHECK: expected string not found in input
# | ; CHECK: add nsw
# |          ^
# | Input file: <stdin>
# | Input was:
# | <<<<<<
# |          1: first\x20
# | check:2     X~~~~~ error: no match found
# |          2: \x20
# |          3:  2: last\x20
# | >>>>>>
# `-----------------------------
# error: command failed with exit status: 1

--

********************
";

fn read(text: &str) -> Option<Interpretation> {
    irpad_readers::read(text, &Catalog::default())
}

/// The same for either line end.
fn work(text: &str) -> Work {
    let [work, of_crlf] = [text, &text.replace('\n', "\r\n")].map(|text| read(text).unwrap().work.unwrap());
    assert_eq!(work, of_crlf);
    work
}

fn log(text: &str) -> Log {
    Log::read(&work(text).text).unwrap()
}

#[test]
fn a_build_services_marks_change_nothing() {
    let marks = [
        "2026-03-01T10:00:00.1234567Z ",
        "build\tRun tests\t2026-03-01T10:00:00.1234567Z \x1b[0;31m",
        "\x1b_bk;t=1772359200000\x07",
        "[2026-03-01T10:00:00Z] ",
    ];
    for mark in marks {
        assert_eq!(
            work(&String::from_iter(LIT.lines().map(|line| format!("{mark}{line}\n")))),
            work(LIT),
            "{mark:?}"
        );
    }
}

#[test]
fn a_failed_test_has_its_command_its_error_and_its_input() {
    for text in [LIT, &LIT.replace(" \n", "\n").replace(" \n", "\n")] {
        let log = log(&format!("##[group]Run ninja check\n{text}{text}"));
        let [failure] = Vec::from_iter(log.failures())[..] else { panic!("not one failure") };
        assert_eq!((&*failure.steps[0], failure.test.as_deref()), ("Run ninja check", Some("Demo :: a.ll")));
        assert_eq!(failure.command.as_deref(), Some("opt -S -passes=dce /t/a.ll | FileCheck /t/a.ll"));
        assert_eq!(failure.cause, "line 2: CHECK: expected string not found in input");
        assert_eq!(log.with_test(None, TEST).unwrap().recordings[0].output, "first\n\n 2: last\n");
    }
}

#[test]
fn output_is_recorded_only_whole_and_for_its_own_test() {
    let cut = [
        LIT.replace("1: first", "0: first"),
        LIT.replace("# | >>>>>>", "# |    .\n# | >>>>>>"),
        LIT.replace("# | >>>>>>\n", ""),
    ];
    for text in cut {
        assert!(log(&text).with_test(None, TEST).unwrap_err().contains("leaves lines out"));
    }
    assert!(
        log(LIT)
            .with_test(None, &TEST.replace("nsw", "nuw"))
            .unwrap_err()
            .contains("not the test that failed")
    );
}

#[test]
fn a_killed_command_and_a_full_disk_are_named() {
    let timeout = "******************** TEST 'S :: t.c' FAILED ********************\nExit Code: -9\n\
        Timeout: Reached timeout of 30 seconds\n# RUN: at line 1\ncc t.c && ./t\n# executed command: cc t.c\n\
        # executed command: ./t\n# error: command failed with exit status: -9\n********************\n";
    let log_of_steps =
        log(&format!("Step 2 (all) failure: x\n{timeout}Step 5 (check) failure: y\n{timeout}"));
    let [failure] = Vec::from_iter(log_of_steps.failures())[..] else { panic!("not one failure") };
    assert_eq!((&*failure.cause, failure.command.as_deref()), ("timed out after 30 s", Some("./t")));
    assert_eq!(failure.steps, ["Step 2 (all)", "Step 5 (check)"]);

    let build =
        log("[1/2] Linking a\nFAILED: a\nar qc a b.o\nar: error: closing\nar: No space left on device\n\
        ninja: build stopped\nFAILED: all\ncmake --build .\nninja: build stopped\n");
    assert_eq!(build.summary(), "1 command failed, and no test ran");
    assert_eq!(build.failures().next().unwrap().cause, "ar: No space left on device");
}

#[test]
fn a_crash_becomes_a_run_line() {
    let log = log(
        "opt: GVN.cpp:9: void f(): Assertion `ok' failed.\nPLEASE submit a bug report\nStack dump:\n\
        0.\tProgram arguments: /b/bin/opt -passes=function(gvn) \"my file.ll\" -o out.bc\n\
        1.\tRunning pass \"function(gvn)\" on module \"my file.ll\"\n2.\tRunning pass \"gvn\" on function \"f\"\n #0 0x1 main\n",
    );
    let failure = log.failures().next().unwrap();
    assert!(failure.cause.ends_with("Assertion `ok' failed."), "{}", failure.cause);
    let head = "; RUN: opt '-passes=function(gvn)' %s -o - -S\n; This crashed in the pass 'gvn' on @f.\n";
    assert_eq!(log.with_test(None, FUNCTION).unwrap().text, format!("{head}\n{FUNCTION}"));
}

#[test]
fn of_a_long_log_the_failures_are_kept() {
    let passes = "PASS: Demo :: b.ll (1 of 2)\n".repeat(30_000);
    let Interpretation { note, work } = read(&format!("{passes}{LIT}{passes}")).unwrap();
    assert!(note.ends_with("Kept only the failures: 27 of 60030 lines."), "{note}");
    assert!(log(LIT).failures().eq(Log::read(&work.unwrap().text).unwrap().failures()));
}

#[test]
fn each_step_gets_the_side_that_the_dump_leaves_out() {
    let versions = [FUNCTION.to_owned(), FUNCTION.into(), FUNCTION.replace("add", "sub")];
    let dump_of = |when: &str, passes: [&str; 3]| {
        let section = |(pass, text)| format!("; *** IR Dump {when} {pass} on f ***\n{text}");
        String::from_iter(passes.iter().zip(&versions).map(section))
    };
    for (text, index) in
        [(dump_of("After", ["A", "B", "GVNPass"]), 2), (dump_of("Before", ["B", "GVNPass", "C"]), 1)]
    {
        let work = work(&text);
        let dump = Dump::read(&work.text).unwrap();
        assert!(work.is_printout && dump.steps[index - 1].is_unchanged);
        let modules = dump.steps[index].modules().unwrap();
        assert_eq!((&modules.before, &modules.after, modules.are_whole), (&versions[1], &versions[2], true));
        assert_eq!(
            dump.test_of(index).unwrap(),
            format!("; RUN: opt -S -passes=gvn < %s | FileCheck %s\n\n{FUNCTION}")
        );
    }
}

#[test]
fn a_loop_is_compared_with_its_blocks_and_tested_in_its_function() {
    let function = "define void @f() {\nentry:\n  br label %l\n\nl:   ; preds = %l\n  %x = add i8 1, 2\n  br label %l\n}\n";
    let fragment = "\n; Preheader:\nentry:\n  br label %l\n\n; Loop:\nl:   ; preds = %l\n  %x = add i8 1, 2\n  br label %l\n";
    let section =
        |pass: &str, text: &str| format!("; *** IR Dump After {pass} on loop %l in function f ***\n{text}");
    let sections = [
        section("LICMPass", fragment),
        section("IndVarSimplifyPass", &fragment.replace("add", "or")),
        section("LICMPass", fragment),
    ];
    let text = format!("; *** IR Dump After LCSSAPass on f ***\n{function}{}", sections.concat());
    let dump = Dump::read(&text).unwrap();
    assert_eq!(Vec::from_iter(dump.steps.iter().map(|step| step.is_unchanged)), [false, true, false, false]);
    assert_eq!(dump.steps[2].form, Form::Fragment);
    assert!(
        dump.test_of(3)
            .unwrap()
            .starts_with("; RUN: opt -S -passes='function(loop(indvars),loop-mssa(licm))'")
    );
}

#[test]
fn missing_parts_are_written_or_unlinked() {
    let pasted = "define void @f(ptr %p) #0 comdat personality ptr @eh !dbg !1 {\n    #dbg_value(ptr %p, !2, !DIExpression(), !3)\n  \
        %a = tail call fastcc noundef zeroext i8 @g(ptr nonnull byval({ i8, i8 }) %p, <2 x i8> <i8 1, i8 2>) #1, !dbg !4, !range !7\n  \
        call i32 (ptr, ...) @printf(ptr @s, i8 %a), !annotation !6\n  store i8 0, ptr addrspace(3) @lds\n  ret void\n}\n\
        !6 = !{!5}\n!7 = !{i8 0, i8 2}\n";
    let mended = "define void @f(ptr %p) comdat personality ptr @eh {\n  \
        %a = tail call fastcc noundef zeroext i8 @g(ptr nonnull byval({ i8, i8 }) %p, <2 x i8> <i8 1, i8 2>), !range !7\n  \
        call i32 (ptr, ...) @printf(ptr @s, i8 %a)\n  store i8 0, ptr addrspace(3) @lds\n  ret void\n}\n\
        !7 = !{i8 0, i8 2}\n\ndeclare fastcc zeroext i8 @g(ptr byval({ i8, i8 }), <2 x i8>)\ndeclare i32 @printf(ptr, ...)\n\
        $f = comdat any\ndeclare i32 @eh(...)\n@s = external global i8\n@lds = external addrspace(3) global i8\n";
    assert_eq!(work(pasted).text, mended);
}

#[test]
fn demangled_names_get_quotes() {
    let names = [
        "area(geo::P const&)",
        "S::size() const",
        "int max<int>(int, int)",
        "std::function<void (int), 2>::operator()(int) &",
        "operator<<(S&, int)",
        "(anonymous namespace)::f()",
        "core::ptr::drop_in_place<T>",
        "<T as core::fmt::Debug>::fmt::h0123",
    ];
    for name in names {
        let text = "@vtable for S = constant ptr @NAME\ndefine void @NAME(i8 %a) memory(none) {\n  \
            call void @NAME(i8 %a), !annotation !{!\"@NAME\"}\n  store ptr @vtable for S, ptr null ; @NAME\n  ret void\n}\n";
        let quoted = text
            .replace(" @NAME(", " @\"NAME\"(")
            .replacen("@NAME", "@\"NAME\"", 1)
            .replace("vtable for S", "\"vtable for S\"");
        assert_eq!(work(&text.replace("NAME", name)).text, quoted.replace("NAME", name));
    }
}

#[test]
fn a_test_comes_out_of_what_is_around_it() {
    let each_line = |form: &dyn Fn(usize, &str) -> String| {
        String::from_iter((1..).zip(TEST.lines()).map(|(at, line)| form(at, line)))
    };
    for text in [
        format!("It fails:\n```sh\nmake\n```\n~~~llvm\n{TEST}~~~\nWhy?"),
        format!("Code\nBlame\n6 lines\n{}", each_line(&|_, line| format!("{line}\n|\n"))),
        format!("Raw\n1\n2\n3\n4\n5\n6\n{TEST}Footer\n"),
        each_line(&|at, line| format!("{at:3}\t{line}\n")),
        format!(
            "--- /dev/null\n+++ b/a.ll\n@@ -0,0 +1,6 @@\n{}-- \n2.40\n",
            each_line(&|_, line| format!("+{line}\n"))
        ),
    ] {
        assert_eq!(work(&text).text, TEST, "{text}");
    }
}

#[test]
fn a_diff_has_two_sides() {
    let hunk = " define i8 @f(i8 %a) {\n-  %r = add i8 %a, 1\n+  %r = sub i8 %a, 1\n   ret i8 %r\n }\n";
    for text in [
        hunk.into(),
        format!("```diff\n{hunk}```"),
        format!("diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,4 +1,4 @@\n{hunk}"),
    ] {
        assert_eq!(work(&text), Work { after: Some(FUNCTION.replace("add", "sub")), ..Work::new(FUNCTION) });
    }
}

#[test]
fn a_huge_number_is_no_line_number() {
    let huge = usize::MAX;
    assert!(read(&format!("@@ -1,{huge} +1,{huge} @@\n-a\n+b\n")).is_none());
    let log = format!(
        "a.ll:1:1: error: CHECK: expected string not found in input\n<<<<<<\n{huge}: a \n1: b \n>>>>>>\n"
    );
    assert!(read(&log).is_some());
}

#[test]
fn alive2s_report_gets_advice() {
    let advice =
        read("define i8 @src(i8 %#0) {\n#1:\n  ret i8 0\n}\n=>\ndefine i8 @tgt(i8 %#0) {\n}\n").unwrap();
    assert!(advice.work.is_none() && advice.note.contains("Alive2's own notation"));
}

/// Tests may quote anything that a reader looks for, and may be about IR that is broken.
#[test]
fn no_test_is_changed() {
    let files = ["../../tests", "../../www"]
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name());
    let paths = files
        .map(|file| file.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "ll"));
    let tests = Vec::from_iter(paths.filter_map(|path| fs::read_to_string(path).ok()));
    assert!(tests.len() > 100);
    let quotes = [
        LIT,
        "*** IR Dump After A on f ***\n*** IR Dump After B on f ***",
        "```\n@g = global i8 0\n```",
        "@@ -1 +1 @@\n-%a\n+%b",
    ];
    let mut random = fastrand::Rng::with_seed(16);
    for test in tests.iter().filter(|test| test.contains("RUN:")) {
        let mut lines = Vec::from_iter(test.lines().map(String::from));
        let at = random.usize(..=lines.len());
        lines.splice(at..at, random.choice(quotes).unwrap().lines().map(|line| format!("; {line}")));
        for text in [test.clone(), lines.join("\n"), format!("\u{feff}{}", lines.join("\r\n"))] {
            assert_eq!(read(&text), None, "{text}");
        }
    }
    for data in
        quotes.into_iter().chain(["junk\ndefine void @f() {\n  ret void\n}\n", "@p = global ptr @missing"])
    {
        for head in ["; RUN: not llvm-as %s", "# RUN: my-tool %s", "// RUN: cat %s"] {
            assert_eq!(read(&format!("{head}\n{data}\n")), None, "{head}\n{data}");
        }
    }
}
