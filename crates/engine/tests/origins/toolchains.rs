//! Steps and comparisons with real toolchains.

use std::rc::Rc;

use irpad_engine::Engine;
use irpad_protocol::graph::GraphKind;
use irpad_protocol::jobs::Content;
use irpad_protocol::meaning::Finding;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::pasted::Recognised;
use irpad_protocol::permalink::Work;
use irpad_protocol::reading::{Steps, Style};
use irpad_protocol::reduction::Reduction;
use irpad_protocol::report::{Status, Verdict};
use irpad_protocol::toolchain::{Comparison, Toolchain, Tooling};

use crate::{llvm, test};

const SUM: &str = include_str!("../../../../www/examples/sum.ll");
const INSTCOMBINE: &str = include_str!("../../../../www/examples/instcombine.ll");

struct Page {
    engine: Engine,
    work: Work,
    tooling: Tooling,
}

impl Page {
    fn new(work: Work, toolchain: Toolchain) -> Self {
        Self { engine: Engine::full(), work, tooling: Tooling { toolchain, ..Tooling::default() } }
    }

    fn ask(&mut self, query: Query) -> Answer {
        llvm::settled(&mut self.engine, &self.work, query, &mut self.tooling)
    }

    fn step(&mut self, index: usize) -> Rc<Steps> {
        match self.ask(Query::Steps { index, terse: false }) {
            Answer::Steps(Ok(steps)) => steps,
            other => panic!("{other:?}"),
        }
    }

    fn step_of(&mut self, pass: &str) -> Rc<Steps> {
        let index = self.step(0).rows.iter().position(|row| row.title == pass);
        self.step(index.unwrap_or_else(|| panic!("no {pass}")))
    }

    fn compared_with(&mut self, other: Toolchain) -> Rc<Comparison> {
        self.tooling.other = Some(other);
        let Answer::Comparison(comparison) = self.ask(Query::Comparison) else { panic!("no comparison") };
        comparison
    }
}

fn toolchains() -> impl Iterator<Item = Toolchain> {
    [Toolchain::BuiltInThenLlvm].into_iter().chain(llvm::served())
}

fn changed(steps: &Steps) -> Vec<&str> {
    let lines = Vec::from_iter(steps.text.lines());
    steps.reading.changed.iter().map(|line| lines[line - 1].trim()).collect()
}

#[test]
fn every_view_works_on_the_examples() {
    for (toolchain, text) in toolchains().flat_map(|it| [(it.clone(), SUM), (it, INSTCOMBINE)]) {
        let mut page = Page::new(Work::new(text), toolchain);
        let Answer::Report(report) = page.ask(Query::Report) else { panic!("no report") };
        assert_eq!(report.verdict(), Verdict::Pass);
        let Answer::After(Some(after)) = page.ask(Query::After(Style { diff: true, terse: false })) else {
            panic!("no output")
        };
        assert!(!after.reading.removed.is_empty());
        assert_eq!(after.links.is_some(), text == INSTCOMBINE, "the test has no line of what clang made");
        let graphs = page.ask(Query::Graphs { kind: GraphKind::Dominators, function: None });
        assert!(
            matches!(&graphs, Answer::Graphs(Ok(it)) if it.drawings.iter().all(Result::is_ok)),
            "{graphs:?}"
        );
        assert!(matches!(page.ask(Query::Lanes), Answer::Lanes(Ok(_))));
        if text == INSTCOMBINE {
            let Answer::Refinement(badge) = page.ask(Query::Refinement) else { panic!("no badge") };
            assert!(matches!(badge.finding, Finding::Proved | Finding::NoCounterexample), "{badge:?}");
        }
    }
}

#[test]
fn steps_walk_through_o2() {
    for toolchain in toolchains() {
        let mut page = Page::new(Work::new(SUM), toolchain);
        let input = page.step(0);
        assert!(input.text.starts_with("; ModuleID") && input.text.contains("alloca"));
        let rotation = page.step_of("LoopRotatePass");
        assert_eq!(rotation.rows[rotation.index].detail, "loop %for.body in @sum");
        assert!(rotation.text.starts_with("; Function Attrs") && rotation.text.ends_with("}\n"));

        // LLVM prints no IR for this one.
        let deletion = page.step_of("LoopDeletionPass");
        assert!(!deletion.text.contains("for.body:"));
        assert!(deletion.reading.removed.iter().any(|(_, pieces)| pieces.concat().starts_with("for.body:")));
        for index in 1..=input.last() {
            let step = page.step(index);
            assert!(step.reading.changed.len() + step.reading.gone > 0, "{:?}", step.rows[index]);
        }
    }
}

#[test]
fn clang_has_steps_of_its_own() {
    let text = SUM.replace("-Xclang -disable-llvm-passes", "").replace("| opt -S -O2", "");
    for toolchain in toolchains() {
        assert!(!Page::new(Work::new(&text), toolchain).step_of("SROAPass").text.contains("alloca"));
    }
}

#[test]
fn a_step_holds_one_function_and_the_list_comes_in_pages() {
    let function = |index| format!("define i8 @f{index}(i8 %a) {{\n  %x = mul i8 %a, 4\n  ret i8 %x\n}}\n");
    let work = test("-passes='instcombine,print,print<domtree>'", &String::from_iter((0..250).map(function)));
    for toolchain in toolchains() {
        let step = Page::new(work.clone(), toolchain).step(230);
        assert_eq!(
            (step.first, step.rows.len(), step.last(), &*step.rows[30].detail),
            (200, 51, 250, "@f229")
        );
        assert_eq!((step.text.lines().count(), changed(&step)), (4, vec!["%x = shl i8 %a, 2"]));
    }
}

#[test]
fn steps_want_one_job_for_all() {
    let mut page = Page::new(Work::new(INSTCOMBINE), Toolchain::Llvm);
    page.ask(Query::Report);
    let (work, tooling) = (page.work.clone(), page.tooling.clone());
    let answer =
        page.engine.answer(&Request { work, query: Query::Steps { index: 0, terse: false }, tooling });
    assert!(matches!(answer, Ok(Answer::Wants(_))));
    let known = page.tooling.results.len();
    assert_eq!([0, 1, 2].map(|index| page.step(index).index), [0, 1, 1]);
    assert_eq!(page.tooling.results.len(), known + 1);
}

#[test]
fn where_there_are_no_steps_it_says_why() {
    for (text, reason) in [(INSTCOMBINE, "opt has not run"), ("; RUN: echo a", "no opt or clang")] {
        assert!(crate::steps(&Work::new(text), 0).unwrap_err().contains(reason), "{reason}");
    }
}

#[test]
fn a_comparison_names_the_directives_that_differ() {
    let text = "; RUN: opt -S -passes=instcombine < %s | FileCheck %s\n; CHECK-LABEL: @f(\n  ; CHECK: shl\n\
                define i8 @f(i8 %a) {\n  %x = mul i8 %a, 4\n  ret i8 %x\n}\n";
    let mut page = Page::new(Work::new(text), Toolchain::BuiltIn);
    let Answer::Report(report) = page.ask(Query::Report) else { panic!("no report") };
    let (command, input) = report.view.foreign.clone().unwrap().key.unwrap();
    let output = text[text.find("define").unwrap()..].into();
    page.work.recordings.push(irpad_protocol::permalink::Recording {
        command,
        input,
        output,
        ..Default::default()
    });

    let comparison = page.compared_with(Toolchain::BuiltInThenLlvm);
    assert_eq!(comparison.verdicts, [[Verdict::Fail, Verdict::Pass]]);
    let [directive] = &comparison.directives[..] else { panic!("{comparison:?}") };
    assert_eq!((directive.line, &*directive.text), (3, "; CHECK: shl"));
    assert_eq!(directive.statuses, [Status::Failed, Status::Matched]);
    let (output, reading) = comparison.output.as_ref().unwrap();
    let changed = Vec::from_iter(reading.changed.iter().map(|line| output.lines().nth(line - 1).unwrap()));
    assert_eq!((changed, reading.removed.len()), (vec!["  %x = shl i8 %a, 2"], 1));
}

#[test]
fn a_toolchain_that_cannot_run_a_line_disagrees_with_nothing() {
    let comparison = Page::new(Work::new(INSTCOMBINE), Toolchain::Llvm).compared_with(Toolchain::BuiltIn);
    assert_eq!(comparison.verdicts, [[Verdict::Pass, Verdict::Unavailable]]);
    assert_eq!(
        (comparison.directives.len(), &comparison.output),
        (0, &Err("irpad cannot run this line.".into()))
    );
}

#[test]
fn every_toolchain_reduces_a_test() {
    let text = "; RUN: opt -S -passes=instcombine < %s | FileCheck %s\n; CHECK: mul i8 %a, 2\n\
        define i8 @f(i8 %a) {\n  %x = mul i8 %a, 4\n  ret i8 %x\n}\ndefine void @g() {\n  ret void\n}\n";
    for toolchain in toolchains() {
        let (mut page, mut so_far) = (Page::new(Work::new(text), toolchain), None::<Rc<Reduction>>);
        while !so_far.as_ref().is_some_and(|reduction| reduction.is_done) {
            let Answer::Reduce(reduction) = page.ask(Query::Reduce(so_far)) else { panic!("no reduction") };
            so_far = Some(reduction.unwrap());
        }
        assert_eq!(so_far.unwrap().ir, "define i8 @f(i8 %a) {\n  %x = mul i8 %a, 4\n  ret i8 %x\n}\n");
    }
}

#[test]
fn bitcode_comes_back_with_its_own_target_or_none() {
    let Some(folder) = &*llvm::FOLDER else { return };
    for head in ["", "target datalayout = \"e-p:32:32\"\ntarget triple = \"riscv32-unknown-elf\"\n"] {
        let module = format!("{head}\ndefine i8 @f(i8 %a) {{\nentry:\n  ret i8 %a\n}}\n");
        let script = format!("printf %s \"$0\" | {folder}/llvm-as");
        let bitcode =
            std::process::Command::new("sh").args(["-c", &script, &module]).output().unwrap().stdout;
        for toolchain in toolchains() {
            let answer = Page::new(Work::default(), toolchain)
                .ask(Query::Recognised(Some(Content::new(&bitcode).into())));
            let Answer::Recognised(Recognised::As(read)) = answer else { panic!("{answer:?}") };
            assert_eq!(read.work.expect(&read.note).text.splitn(3, '\n').nth(2), Some(&*module));
        }
    }
}
