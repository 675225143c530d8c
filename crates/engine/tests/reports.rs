//! Whole tests through the engine: what the page would be told.

use irpad_engine::{Engine, Missing};
use irpad_protocol::editing::{Consultation, EditorId, Help, Occurrences, Question};
use irpad_protocol::message::{Answer, Query, Request, Rewrite};
use irpad_protocol::permalink::{Recording, Work};
use irpad_protocol::place::{Edit, Range};
use irpad_protocol::report::{RecordingState, Report, Severity, Status, Verdict};
use irpad_protocol::{decode, encode};

const FUNCTION: &str = "define i8 @f(i8 %a) {\n  ret i8 %a\n}\n";

/// The request and the answer have been through the wire format.
fn ask(work: &Work, query: Query) -> Answer {
    let request: Request = decode(&encode(&Request::new(work.clone(), query))).unwrap();
    assert_eq!(request.work, *work);
    decode(&encode(&Engine::full().answer(&request).unwrap())).unwrap()
}

fn report_on(work: &Work) -> Report {
    let Answer::Report(report) = ask(work, Query::Report) else { panic!("no report") };
    (*report).clone()
}

fn report(text: &str) -> Report {
    report_on(&Work::new(text))
}

fn rewritten(text: &str, query: Query) -> Result<String, String> {
    let Answer::Rewrite(result) = ask(&Work::new(text), query) else { panic!("no edits") };
    Ok(Edit::apply_all(&result?.edits, text))
}

fn help(text: &str, question: Question) -> Help {
    let consultation = Consultation { editor: EditorId::Test, question, is_command: true };
    let Answer::Help(help) = ask(&Work::new(text), Query::Help { consultation, text: None }) else {
        panic!("no help")
    };
    help
}

fn slice(text: &str, range: Range) -> String {
    String::from_utf16(&text.encode_utf16().collect::<Vec<_>>()[range.from as usize..range.to as usize])
        .unwrap()
}

#[test]
fn each_way_for_a_line_to_end_has_its_verdict() {
    use Verdict::*;
    for (command, directive, verdict) in [
        ("opt -S %s | FileCheck %s", "CHECK: ret i8", Pass),
        ("opt -S %s | FileCheck %s", "CHECK: ret i9", Fail),
        ("opt -S %s | FileCheck %s", "CHECK: [[UNDEFINED]]", Fail),
        ("opt -S %s | FileCheck %s", "CHECK: {{(}}", Error),
        ("opt -S %s | FileCheck %s", "", NoChecks),
        ("opt -S %s | FileCheck %s --check-prefixes=CHECK,UNUSED", "CHECK: ret", Error),
        ("opt -S %s | FileCheck %s --no-such-flag", "CHECK: ret", Error),
        ("opt -S %s | not FileCheck %s", "CHECK: ret i9", Pass),
        ("opt -S %s | not FileCheck %s", "CHECK: ret i8", Fail),
        ("opt -disable-output %s | FileCheck %s", "CHECK-NOT: x", Error),
        ("opt -S %s", "", NoChecks),
        ("not opt -S %s", "", Fail),
        ("opt -S %s | count 1", "", Fail),
        ("opt -S %s | FileCheck '%s", "CHECK: ret", Error),
        ("opt -S -passes=loop-vectorize %s | FileCheck %s", "CHECK-NOT: x", Unavailable),
        ("llc %s -o - | FileCheck %s --allow-empty", "CHECK-NOT: x", Unavailable),
        ("llc %s -o - | FileCheck %s", "", Unavailable),
    ] {
        let report = report(&format!("; RUN: {command}\n; {directive}\n{FUNCTION}"));
        assert_eq!(report.verdict(), verdict, "{command}, {directive}");
        let has_error = report.problems.iter().any(|problem| problem.severity == Severity::Error);
        assert_eq!(has_error, verdict == Error, "{command}, {directive}");
        assert!(
            verdict != Unavailable
                || report.view.checks.iter().all(|check| check.status == Status::NotReached)
        );
    }
}

#[test]
fn a_line_that_prepares_for_a_later_check_passes() {
    let report =
        report(&format!("; RUN: opt -S %s -o %t\n; RUN: FileCheck %s < %t\n; CHECK: ret\n{FUNCTION}"));
    assert_eq!((report.summary().as_str(), report.selected), ("2 passed", 1));
}

#[test]
fn an_error_that_every_line_meets_is_listed_once_at_its_place() {
    let text =
        format!("; RUN: opt -S %s\n; RUN: opt -S < %s\n; 😀\n{}", FUNCTION.replace("ret i8 %a", "ret i8 %b"));
    let report = report(&text);
    let [problem] = &report.problems[..] else { panic!("{:?}", report.problems) };
    assert_eq!(slice(&text, problem.place.unwrap().range), "%b");
    assert_eq!(report.view.output, None);
}

/// The texts at which Problems has errors.
fn errors(text: &str) -> Vec<String> {
    let errors = report(text).problems.into_iter().filter(|problem| problem.severity == Severity::Error);
    errors.map(|problem| slice(text, problem.place.unwrap().range)).collect()
}

#[test]
fn the_ir_is_read_and_verified_whatever_the_line_needs() {
    let unverifiable = "define i8 @f() {\n  %a = add i8 %a, 1\n  ret i8 %a\n}\n";
    for command in [
        "llc -mtriple=riscv64 < %s",
        "opt -passes=instcombine -S %s",
        "my-tool --in=%/s",
        "llc -mtriple=homemade %s",
        "llc $(flags) %s",
        "cat %s | llc -march=x86-64",
    ] {
        let run = format!("; RUN: {command} | FileCheck %s\n; CHECK: f\n");
        assert_eq!(
            errors(&format!("{run}{}", FUNCTION.replace("ret i8 %a", "ret i8 %b"))),
            ["%b"],
            "{command}"
        );
        assert_eq!(errors(&format!("{run}{unverifiable}")).len(), 1, "{command}");
        assert_eq!(errors(&format!("{run}{FUNCTION}")), [""; 0], "{command}");
    }
    assert_eq!(errors("; RUN: llc %s\ndefin void @f()"), ["defin"]);
    let split =
        "; RUN: split-file %s %t\n; RUN: clang %t/a.c\n; RUN: llc %t/a.ll\n;--- a.c\nint a;\n;--- a.ll\n";
    assert_eq!(errors(&format!("{split}@a = global ptr @b\n")), ["@b"]);
}

#[test]
fn what_need_not_be_valid_ir_has_no_errors() {
    for text in [
        "# RUN: llc -run-pass=none %s -o -\n--- |\n  declare void @f()\n...\n",
        "// RUN: clang -S %s\nint main() {}\n",
        "; RUN: spirv-as %s\n%1 = OpTypeVoid\n",
        "; RUN: cat %s %S/rest.ll | llc\n@a = global ptr @b\n",
        "; RUN: not llc %s\n@a = global ptr @b\n",
        "; RUN: sed s/iXLen/i32/ %s | llc\ndeclare iXLen @f()\n",
        "; RUN: llc -disable-verify %s\ndefine void @f() {\n  %a = add i8 %a, 1\n  ret void\n}\n",
        "; RUN: llc -march=avr %s\ndeclare void @f()\n@p = global ptr addrspace(1) @f\n",
    ] {
        assert_eq!(errors(text), [""; 0], "{text}");
    }
}

#[test]
fn the_log_of_a_bare_function_has_no_filecheck() {
    assert_eq!(report(FUNCTION).view.log, "$ opt -S -passes=expand-vp < %s\n");
    assert!(report("garbage").view.log.ends_with("opt exited with status 1"));
    assert!(
        report(&format!("; CHECK: wrong\n{FUNCTION}")).view.log.ends_with("FileCheck exited with status 1")
    );
}

#[test]
fn a_step_with_undefined_behaviour_has_no_values() {
    let cells = |divisor: u8| {
        let text = format!(
            "define <2 x i8> @f() {{\n  %q = call <2 x i8> @llvm.vp.sdiv.v2i8(<2 x i8> splat (i8 8), \
             <2 x i8> <i8 2, i8 {divisor}>, <2 x i1> splat (i1 true), i32 2)\n  ret <2 x i8> %q\n}}\n"
        );
        let Answer::Lanes(Ok(lanes)) = ask(&Work::new(text), Query::Lanes) else { panic!("no lanes") };
        assert_eq!(lanes.before.stopped.is_some(), divisor == 0);
        lanes.before.steps[0].cells.iter().map(|cell| cell.text.clone()).collect::<Vec<_>>()
    };
    assert_eq!(cells(4), ["4", "2"]);
    assert_eq!(cells(0), [""; 0]);
}

#[test]
fn renaming_changes_the_checks_that_matched_in_the_function() {
    let [f, g] = [("f", "add"), ("g", "sub")].map(|(name, op)| {
        format!("define i8 @{name}(i8 %{name}) {{\n  %r = {op} i8 %{name}, 1\n  ret i8 %r\n}}\n")
    });
    let [of_f, of_g] = ["; CHECK: add i8 %f\n", "; CHECK: sub i8 %g\n"];
    for layout in [[of_f, of_g, &f, &g], [&f, of_f, &g, of_g], [&f, &g, of_f, of_g]] {
        let expected = format!("; RUN: opt -S %s | FileCheck %s\n{}", layout.concat());
        for (old, new) in [("f", "g"), ("g", "f")] {
            let text = expected.replace(&format!("%{new}"), &format!("%{old}"));
            let at = expected.find(&format!("%{new})")).unwrap();
            let question = Question::Rename { at: at as u32, name: new.into() };
            let Help::Rename(Ok(renamed)) = help(&text, question) else { panic!("not renamed") };
            assert_eq!(Edit::apply_all(&renamed.edits, &text), expected);
        }
    }
}

#[test]
fn places_in_a_split_file_are_places_in_the_test() {
    let text = "; RUN: split-file %s %t\n; RUN: FileCheck %t/checks < %t/input\n;--- input\none\n;--- checks\nCHECK: two\n";
    let report = report(text);
    assert_eq!(
        report.directives.iter().map(|it| (it.line, it.status)).collect::<Vec<_>>(),
        [(6, Status::Failed)]
    );
}

#[test]
fn a_recording_keeps_its_place_while_the_directives_are_missing_or_malformed() {
    let line = "; RUN: llc < %s | FileCheck %s\n";
    let (command, input) = report(line).view.foreign.clone().unwrap().key.unwrap();
    let recordings = vec![Recording { command, input, output: "ret\n".into(), ..Recording::default() }];
    for (directive, verdict) in
        [("", Verdict::NoChecks), ("; CHECK: {{", Verdict::Error), ("; CHECK: ret", Verdict::Pass)]
    {
        let report =
            report_on(&Work { recordings: recordings.clone(), ..Work::new(format!("{line}{directive}")) });
        assert_eq!(report.verdict(), verdict);
        assert_eq!(report.view.foreign.as_ref().unwrap().recording, RecordingState::Current(0));
        assert_eq!(report.view.output.as_ref().unwrap().text, "ret\n");
    }
}

#[test]
fn a_link_chooses_the_pipeline_only_of_a_text_without_run_lines() {
    let with_passes =
        |text: &str| report_on(&Work { passes: Some("no-op-module".into()), ..Work::new(text) });
    assert_eq!(with_passes(FUNCTION).view.passes.as_deref(), Some("no-op-module"));
    assert_eq!(with_passes("; RUN: opt -S %s").implied_passes, None);
}

#[test]
fn a_targets_table_is_asked_for() {
    let request = Request::new(Work::new("declare i64 @llvm.bpf.pseudo(i64, i64)"), Query::Report);
    let mut engine = Engine::small();
    assert_eq!(engine.answer(&request).err(), Some(Missing::Table("bpf")));
    engine.add_table("bpf", include_str!("../../ir/src/intrinsics/tables/bpf.txt").into()).unwrap();
    assert!(engine.answer(&request).is_ok());
}

#[test]
fn checks_are_written_for_a_text_without_run_lines() {
    let text = rewritten(&format!("; é\n{FUNCTION}"), Query::Rewrite(Rewrite::UpdateChecks)).unwrap();
    assert_eq!((report(&text).verdict(), text.matches("RUN:").count()), (Verdict::Pass, 1));
}

#[test]
fn a_new_check_takes_the_prefix_that_other_lines_do_not_share() {
    let text = "; RUN: echo a | FileCheck %s --check-prefixes=ALL,A --allow-unused-prefixes\n\
                ; RUN: echo b | FileCheck %s --check-prefix=ALL\n; ALL-NOT: c\n";
    assert_eq!(
        rewritten(text, Query::Rewrite(Rewrite::AddCheck { output_line: 1 })).unwrap(),
        format!("{text}; A: a\n")
    );
}

#[test]
fn a_skipped_function_is_explained_once_and_the_offer_frees_it() {
    let text = "; RUN: opt -S -passes=mem2reg,dce %s\n; optnone\n\
                define void @optnone() #0 {\n  %x = alloca i8\n  ret void\n}\n\
                attributes #0 = { noinline optnone \"optnone\" }\n";
    let [notice] = &report(text).view.notices[..] else { panic!("not one notice") };
    assert!(notice.message.contains("skip @optnone"));
    let freed = rewritten(text, Query::Rewrite(notice.offer.clone().unwrap().1)).unwrap();
    assert_eq!(freed, text.replace("noinline optnone", "noinline"));
    assert_eq!(report(&freed).view.notices, []);
}

#[test]
fn a_rewrite_that_cannot_be_made_says_why() {
    let text = "; RUN: llc %s\n";
    assert!(
        rewritten(text, Query::Rewrite(Rewrite::SetPasses("x".into())))
            .unwrap_err()
            .contains("does not run opt")
    );
    assert!(
        rewritten(text, Query::Rewrite(Rewrite::AddCheck { output_line: 1 }))
            .unwrap_err()
            .contains("no FileCheck")
    );
}

#[test]
fn the_small_engine_leaves_what_it_lacks_to_the_full_one() {
    let work = Work::new("; RUN: irpad run %s\ndefine i32 @main() {\n  ret i32 0\n}");
    let ask_small = |work, query| Engine::small().answer(&Request::new(work, query)).err();
    assert_eq!(ask_small(work.clone(), Query::Report), Some(Missing::FullEngine));
    assert_eq!(ask_small(Work::default(), Query::Rewrite(Rewrite::UpdateChecks)), Some(Missing::FullEngine));
    assert_eq!(report_on(&work).verdict(), Verdict::Pass);
    for flag in ["-passes=mem2reg", "-passes='function(dce),expand-vp'", "-lowerswitch"] {
        let work = Work::new(format!("; RUN: opt -S {flag} %s"));
        assert_eq!(ask_small(work.clone(), Query::Report), Some(Missing::FullEngine), "{flag}");
        assert_eq!(report_on(&work).verdict(), Verdict::NoChecks, "{flag}");
    }
}

#[test]
fn help_counts_utf16_units() {
    let found =
        Occurrences { definition: Some(Range { from: 6, to: 8 }), uses: vec![Range { from: 22, to: 24 }] };
    assert_eq!(
        help("; é😀\n@g = global ptr @g", Question::Occurrences { at: 23 }),
        Help::Occurrences(Some(found))
    );
}

#[test]
fn a_text_that_is_not_formatted_says_why() {
    assert!(
        matches!(help("int main() {}", Question::Format {}), Help::Format(Err(why)) if why.contains("Only LLVM IR"))
    );
}

#[test]
fn the_recordings_of_every_line_are_listed() {
    let text = "; RUN: llc < %s | FileCheck %s\n; RUN: llc -O0 < %s | FileCheck %s\n; RUN: opt -S %s\n; CHECK: ret\n";
    let (command, input) = report(text).view.foreign.clone().unwrap().key.unwrap();
    let recordings = vec![Recording { command, input, output: "ret\n".into(), ..Recording::default() }];
    let states = |text: &str| {
        report_on(&Work { run: Some(2), recordings: recordings.clone(), ..Work::new(text) }).recordings
    };
    assert_eq!(states(text), [RecordingState::Current(0), RecordingState::Missing]);
    assert_eq!(states(&format!("{text}{FUNCTION}")), [RecordingState::OutOfDate(0), RecordingState::Missing]);
}

#[test]
fn each_recording_of_the_first_release_gets_a_fingerprint_of_its_own() {
    let recordings = ["llc < %s", "llc -O0 < %s"].map(|command| Recording {
        command: command.into(),
        // That release's fingerprint of the text "a", whatever its comments.
        input: "089bdc07b544e7b2".into(),
        output: "ret\n".into(),
        ..Recording::default()
    });
    let text = "; RUN: llc < %s | FileCheck %s\n; RUN: llc -O0 < %s | FileCheck %s\n; CHECK: ret\na";
    let mut work = Work { recordings: recordings.into(), ..Work::new(text) };
    let request = Request::new(Work::default(), Query::Fingerprints(Box::new(work.clone())));
    let Ok(Answer::Fingerprints(successors)) = Engine::small().answer(&request) else { panic!("no answer") };
    assert_ne!(successors[0].new, successors[1].new);
    for (recording, successor) in work.recordings.iter_mut().zip(successors) {
        assert_eq!((&recording.command, &recording.input), (&successor.command, &successor.old));
        recording.input = successor.new;
    }
    assert_eq!(report_on(&work).recordings, [RecordingState::Current(0), RecordingState::Current(1)]);
}
