//! What the page offers leads somewhere: each edit gives a line that runs, and each slip has its fix.

use irpad_engine::Engine;
use irpad_protocol::message::{Answer, Query, Request, Rewrite, Rewritten};
use irpad_protocol::permalink::{LaneInputs, Work};
use irpad_protocol::place::Edit;
use irpad_protocol::report::{Report, Verdict};

const FUNCTION: &str = "define i32 @f(i32 %a) {\n  %r = add i32 %a, 1\n  ret i32 %r\n}\n";

fn ask(work: Work, query: Query) -> Answer {
    Engine::full().answer(&Request::new(work, query)).unwrap()
}

fn report(text: &str) -> Report {
    let Answer::Report(report) = ask(Work::new(text), Query::Report) else { panic!("no report") };
    (*report).clone()
}

fn rewrite(text: &str, rewrite: Rewrite) -> Result<Rewritten, String> {
    let Answer::Rewrite(result) = ask(Work::new(text), Query::Rewrite(rewrite)) else { panic!("no edits") };
    result
}

#[test]
fn the_passes_menu_writes_a_line_that_runs() {
    let with_passes = |flags: &str, typed: &str| {
        let text = format!("; RUN: opt {flags} < %s | FileCheck %s\n");
        let text = Edit::apply_all(&rewrite(&text, Rewrite::SetPasses(typed.into()))?.edits, &text);
        Ok::<_, String>(text["; RUN: opt ".len()..text.find(" < %s").unwrap()].to_owned())
    };
    for (flags, typed, written) in [
        ("-S -O2", "dce", "-S -passes=dce"),
        ("-instcombine -S -licm", "dce, mem2reg,", "-passes=dce,mem2reg -S"),
        ("-disable-output -passes=verify", "dce", "-S -passes=dce"),
        (
            "-S",
            "dce,globaldce,licm,gvn",
            "-passes='function(dce),globaldce,function(loop-mssa(licm),gvn)' -S",
        ),
        ("-S", "default<O2>,dce", "-passes='default<O2>,function(dce)' -S"),
    ] {
        assert_eq!(with_passes(flags, typed).unwrap(), written);
    }
    assert_eq!(
        with_passes("-S", "dce,mem2rag").unwrap_err(),
        "There is no pass mem2rag. Did you mean mem2reg?"
    );
    let passes = with_passes("-S", "dce,pre-isel-intrinsic-lowering").unwrap();
    assert_eq!(
        report(&format!("; RUN: opt {passes} < %s | FileCheck %s\n; CHECK: add\n{FUNCTION}")).verdict(),
        Verdict::Pass
    );
}

#[test]
fn a_slip_in_a_run_line_has_a_message_and_a_fix() {
    for (line, message) in [
        ("; RUN: opt -passes=dce < %s | FileCheck %s", "without -S"),
        ("; RUN: opt -S -passes=amdgpu-annotate-uniform < %s | FileCheck %s", "needs an AMDGPU target"),
        ("; RUN opt -S -passes=dce < %s | FileCheck %s", "no colon"),
        ("; RUN : opt -S -passes=dce < %s | FileCheck %s", "no colon"),
    ] {
        let text = format!("{line}\n; CHECK: add\n{FUNCTION}");
        let problems = report(&text).problems;
        let problem = problems
            .iter()
            .find(|it| it.message.contains(message))
            .unwrap_or_else(|| panic!("{line}: {problems:?}"));
        let mended = report(&Edit::apply_all(&[problem.fix.clone().unwrap()], &text));
        assert_eq!(
            (mended.verdict(), mended.runs[0].line, &mended.problems[..]),
            (Verdict::Pass, Some(1), &[][..]),
            "{line}"
        );
    }
    assert_eq!(report(&format!("; RUN lines name %s.\n{FUNCTION}")).problems, []);
}

#[test]
fn update_checks_gives_true_reasons() {
    let of = |command: &str| {
        rewrite(&format!("; RUN: opt {command} | FileCheck %s\n{FUNCTION}"), Rewrite::UpdateChecks)
    };
    assert!(of("-passes=dce %s").unwrap_err().contains("it needs -S"));
    assert!(!of("-S -passes=dce %s -o %t").unwrap_err().contains("-S"));
    assert!(of("-S -passes=dce %s").unwrap().warnings.is_empty());
    assert_eq!(
        of("-S -passes=expand-vp %s").unwrap().warnings,
        ["LLVM cannot run this test, as only irpad has the pass 'expand-vp'"]
    );
    let refusal = rewrite("define", Rewrite::UpdateChecks).unwrap_err();
    assert!(refusal.contains("the new RUN line") && !refusal.contains("at line"), "{refusal}");
}

#[test]
fn the_nearest_line_is_of_the_patterns_own_kind() {
    for run in ["; RUN: opt -S < %s | FileCheck %s\n", "; RUN: opt -S %s | FileCheck %s\n"] {
        for (pattern, line) in
            [("mul i32", "%r = add i32 %a, 1"), ("define i64 @f", "define i32 @f(i32 %a) {")]
        {
            let view = report(&format!("{run}; CHECK: {pattern}\n{FUNCTION}")).view;
            let nearest = view.checks[0].explanation.as_ref().unwrap().nearest.as_ref().unwrap().line;
            assert_eq!(
                view.output.as_ref().unwrap().text.lines().nth(nearest as usize - 1).unwrap().trim(),
                line
            );
        }
    }
}

#[test]
fn lanes_shows_the_numbers_of_an_unsigned_operation_unsigned() {
    for (operation, shown) in [("udiv", ["200", "200", "200"]), ("sdiv", ["-56", "-56", "-56"])] {
        let text = format!("define i8 @f(i8 %a) {{\n  %q = {operation} i8 %a, 1\n  ret i8 %q\n}}\n");
        let lanes = Some(LaneInputs { function: "f".into(), inputs: "a = 200".into() });
        let Answer::Lanes(Ok(lanes)) = ask(Work { lanes, ..Work::new(text) }, Query::Lanes) else {
            panic!("no lanes")
        };
        assert_eq!(
            [
                &lanes.inputs[0].cells[0],
                &lanes.before.steps[0].cells[0].text,
                &lanes.before.results[0].1[0].text
            ],
            shown
        );
    }
}

#[test]
fn a_printed_counterexample_runs_on_both_sides_in_lanes() {
    let text = "; RUN: not irpad validate -passes=pre-isel-intrinsic-lowering %s\ndefine <2 x i8> @f(<2 x i8> %v) {\n  \
        %r = call <2 x i8> @llvm.experimental.vp.reverse(<2 x i8> %v, <2 x i1> splat (i1 true), i32 1)\n  ret <2 x i8> %r\n}\n";
    let lanes = Some(report(text).view.counterexample.clone().unwrap());
    let Answer::Lanes(Ok(lanes)) = ask(Work { lanes, ..Work::new(text) }, Query::Lanes) else {
        panic!("no lanes")
    };
    assert_eq!(lanes.bad_inputs, None);
    assert_ne!(lanes.before.results[0].1[0].text, lanes.after.as_ref().unwrap().results[0].1[0].text);
}
