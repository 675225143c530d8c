//! What the Graph view, the marks of divergence and the picker's examples are told.

use std::rc::Rc;

use irpad_engine::{Engine, Missing};
use irpad_protocol::graph::GraphKind::{self, Dominators, Flow, PostDominators};
use irpad_protocol::graph::{Divergence, Drawing, Edge, Graphs, Label, Mark};
use irpad_protocol::message::{Answer, Example, Pass, PassRunner, Query, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::place::{Lines, byte_offset};
use irpad_protocol::report::Verdict;

const UNIFORMITY: &str = include_str!("../../../tests/passes/examples/uniformity.ll");
const DIVERGENT_BRANCH: &str = include_str!("../../../tests/passes/examples/divergent-branch.ll");
const PREDICATE: &str = include_str!("../../../tests/passes/examples/predicate.ll");
const WIDENING: &str = include_str!("../../../tests/passes/examples/predicate-vf.ll");

const LOOP: &str = "; RUN: opt -S -passes=lower-switch < %s
define void @straight() { ret void }
define void @f(i8 %x, i1 %c) {
  br label %head
head:
  switch i8 %x, label %7 [ i8 1, label %body
                           i8 -2, label %body ]
body:
  br i1 %c, label %head, label %body
7:
  ret void
dead:
  br label %head
}";

fn ask(work: &Work, query: Query) -> Answer {
    let (mut engine, request) = (Engine::full(), Request::new(work.clone(), query));
    loop {
        match engine.answer(&request) {
            Ok(answer) => return answer,
            Err(Missing::Table(target)) => {
                let path = format!("{}/../ir/src/intrinsics/tables/{target}.txt", env!("CARGO_MANIFEST_DIR"));
                engine.add_table(target, std::fs::read_to_string(path).unwrap()).unwrap();
            }
            Err(missing) => panic!("{missing:?}"),
        }
    }
}

fn graphs(text: &str, kind: GraphKind) -> Result<Rc<Graphs>, String> {
    let Answer::Graphs(graphs) = ask(&Work::new(text), Query::Graphs { kind, function: None }) else {
        panic!("no graphs")
    };
    graphs
}

fn drawing_of_before(text: &str, kind: GraphKind) -> Result<Rc<Drawing>, String> {
    graphs(text, kind).unwrap().drawings[0].clone()
}

fn divergence(text: &str) -> [Option<Divergence>; 2] {
    let Answer::Divergence(Some(both)) = ask(&Work::new(text), Query::Divergence) else { panic!("no marks") };
    (*both).clone()
}

fn shown(label: &Option<Label>) -> &str {
    label.as_ref().map_or("", |label| &label.shown)
}

/// Of Before: "%from %to label mask", with "back" last for a back edge.
fn edges(text: &str, kind: GraphKind) -> Vec<String> {
    let drawing = drawing_of_before(text, kind).unwrap();
    let name = |index: usize| drawing.nodes[index].name.shown.as_str();
    let describe = |edge: &Edge| {
        let back = if edge.is_back { "back" } else { "" };
        let parts = [name(edge.from), name(edge.to), shown(&edge.label), shown(&edge.mask), back];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
    };
    drawing.edges.iter().map(describe).collect()
}

fn block_masks(text: &str) -> Vec<String> {
    drawing_of_before(text, Flow).unwrap().nodes.iter().map(|node| shown(&node.mask).into()).collect()
}

/// Each mark's text, and its sentence.
fn marks(text: &str) -> Vec<(String, String)> {
    let [before, _] = divergence(text);
    let describe = |Mark { range, why, .. }| {
        (text[byte_offset(text, range.from)..byte_offset(text, range.to)].into(), why)
    };
    before.into_iter().flat_map(|found| found.marks).map(describe).collect()
}

#[test]
fn edges_have_labels_and_blocks_their_written_names() {
    let expected = [
        "%0 %head",
        "%head %7 default",
        "%head %body 1, -2",
        "%body %head true back",
        "%body %body false back",
        "%dead %head",
    ];
    assert_eq!(edges(LOOP, Flow), expected);
}

#[test]
fn blocks_know_their_lines_in_both_panes() {
    let graphs = graphs(LOOP, Flow).unwrap();
    let lines = |[first, last]: [u32; 2]| Some(Lines { first, last });
    assert_eq!((graphs.function.as_str(), graphs.functions[1].lines[0]), ("f", lines([3, 13])));
    let [before, after] = graphs.drawings.each_ref().map(|drawing| &drawing.as_ref().unwrap().nodes);
    assert_eq!(
        Vec::from_iter(before.iter().map(|node| node.lines)),
        [[4, 4], [5, 7], [8, 9], [10, 11], [12, 13]].map(lines)
    );
    assert!(before[4].is_unreachable);
    assert_eq!(
        before[1].rows[0].text.full.as_deref(),
        Some("switch i8 %x, label %7 [ i8 1, label %body i8 -2, label %body ]")
    );

    let Answer::Report(report) = ask(&Work::new(LOOP), Query::Report) else { panic!("no report") };
    let output = Vec::from_iter(report.view.output.as_ref().unwrap().text.lines());
    assert!(after.iter().any(|node| node.name.shown == "%NodeBlock"));
    for node in &after[1..] {
        let label = output[node.lines.unwrap().first as usize - 1].split(':').next().unwrap();
        assert_eq!(node.name.shown, format!("%{label}"));
    }
}

#[test]
fn trees_link_each_block_to_its_nearest_dominator() {
    assert_eq!(edges(LOOP, Dominators), ["%0 %head", "%head %body", "%head %7"]);
    assert_eq!(
        edges(LOOP, PostDominators),
        ["%head %0", "%7 %head", "%head %body", "(exit) %7", "%head %dead"]
    );
}

#[test]
fn what_cannot_be_drawn_gets_a_reason() {
    let why_not = |text| graphs(text, Flow).unwrap_err();
    assert_eq!(why_not("declare void @f()"), "There is no function with a body to draw.");
    assert!(why_not("define void @f() {\n oops }").starts_with("Before has an error on line 2"));
    assert_eq!(graphs(UNIFORMITY, Flow).unwrap().drawings[1], Err("This line's output is not IR.".into()));

    let chain = |count: usize, end: fn(usize) -> String| {
        let blocks: String = (1..count).map(|next| format!("{}\nb{next}:\n", end(next))).collect();
        drawing_of_before(&format!("define void @f() {{\n{blocks} ret void }}"), Flow)
    };
    let jump = |next| format!("br label %b{next}");
    assert_eq!(chain(300, jump).unwrap().nodes.len(), 300);
    assert_eq!(
        chain(301, jump).unwrap_err(),
        "This function has 301 blocks, and a graph may have at most 300."
    );
    let fork = |next| format!("indirectbr ptr null, [label %b{next}, label %b1, label %b2]");
    assert_eq!(
        chain(300, fork).unwrap_err(),
        "This function has 895 edges, and a graph may have at most 600."
    );
}

#[test]
fn a_long_block_keeps_its_terminator() {
    let text = format!("define void @f() {{\n{}ret void }}", "fence seq_cst\n".repeat(40));
    let drawing = drawing_of_before(&text, Flow).unwrap();
    let rows = Vec::from_iter(drawing.nodes[0].rows.iter().map(|row| row.text.shown.as_str()));
    assert_eq!(rows[13..], ["fence seq_cst", "; 26 more", "ret void"]);
}

#[test]
fn masks_are_shown_where_predicate_removed_the_branches() {
    assert_eq!(
        edges(PREDICATE, Flow),
        ["%entry %divide true %nonzero", "%entry %done false !%nonzero", "%divide %done"]
    );
    assert_eq!(block_masks(PREDICATE)[..2], ["true", "%nonzero"]);
    assert_eq!(block_masks(WIDENING)[2..4], ["true", "%nonzero"]);
    for unconverted in [
        PREDICATE.replace("-passes=predicate", "-passes=dce"),
        PREDICATE.replace("-passes=predicate", "-passes='predicate<vf=4>'"),
        PREDICATE.replace("%last) {", "%last) noinline optnone {"),
        WIDENING.replace("noalias ", ""),
    ] {
        assert_eq!(block_masks(&unconverted).concat(), "", "{unconverted}");
    }
}

#[test]
fn divergent_values_and_branches_are_marked_with_reasons() {
    let found = marks(&format!("; 🙂\n{UNIFORMITY}"));
    assert_eq!(
        Vec::from_iter(found.iter().map(|mark| &mark.0)),
        ["%id", "%done", "br", "%last", "%small", "br", "%side"]
    );
    assert_eq!(found[2].1, "The branch in %loop is divergent because it uses the divergent %done.");
    assert_eq!(marks(PREDICATE), []);

    let [before, after] = divergence(DIVERGENT_BRANCH).map(Option::unwrap);
    assert_eq!((before.branches, after.branches, before.marks[1].cause), (1, 2, Some(0)));
}

#[test]
fn marks_follow_the_lines_triple_and_the_texts_numbers() {
    let text = "; RUN: opt -S -mtriple=amdgcn < %s
        define i8 @f(i8 noundef %\"a b\", i8 %4, i8, i8 inreg %same) {\n %9 = add i8 %4, 1\n ret i8 %9 }";
    let found = marks(text);
    assert_eq!(Vec::from_iter(found.iter().map(|mark| &mark.0)), ["%\"a b\"", "%4", "i8", "%9"]);
    assert_eq!(found[3].1, "%9 is divergent because it uses the divergent %4.");
}

#[test]
fn a_line_that_does_not_run_still_knows_the_targets_intrinsics() {
    let text = "; RUN: llc < %s\ntarget triple = \"amdgcn\"
        declare i32 @llvm.amdgcn.workgroup.id.x()
        define void @f(i8 %a) {\n %group = call i32 @llvm.amdgcn.workgroup.id.x()\n ret void }";
    assert_eq!(Vec::from_iter(marks(text).into_iter().map(|mark| mark.0)), ["%a"]);
}

#[test]
fn each_built_in_pass_has_an_example_that_runs_it_and_passes() {
    let Answer::Passes(passes) = ask(&Work::default(), Query::Passes) else { panic!("no passes") };
    let is_built_in = |pass: &Pass| matches!(pass.runner, PassRunner::IrpadAsLlvm | PassRunner::IrpadOnly);
    for name in passes.into_iter().filter(is_built_in).map(|pass| pass.name) {
        let Answer::Example(work) = ask(&Work::default(), Query::Example(Example::Pass(name.clone()))) else {
            panic!("no example")
        };
        let Answer::Report(report) = ask(&work, Query::Report) else { panic!("no report") };
        assert_eq!(report.verdict(), Verdict::Pass, "{name}");
        assert!(report.view.passes.as_ref().unwrap().split(',').any(|pass| pass == name), "{name}");
    }
}
