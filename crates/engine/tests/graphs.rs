//! What the Graph view, the marks of divergence and the picker's examples are told.

use irpad_engine::{Engine, Missing};
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;
use serde_json::{Value, json};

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
    let (mut engine, request) = (Engine::full(), Request { work: work.clone(), query });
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

fn consult(text: &str, question: Value) -> Value {
    let Answer::Json(json) = ask(&Work::new(text), Query::Graph(question.to_string())) else {
        panic!("no JSON")
    };
    serde_json::from_str(&json).unwrap()
}

fn graphs(text: &str, kind: &str) -> Value {
    consult(text, json!({ "want": "graphs", "kind": kind }))["Ok"].take()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn shown(text: &Value) -> &str {
    text["shown"].as_str().unwrap_or_default()
}

/// Of Before: "%from %to label mask", with "back" last for a back edge.
fn edges(text: &str, kind: &str) -> Vec<String> {
    let drawing = &graphs(text, kind)["drawings"][0]["Ok"];
    let name = |index: &Value| shown(&drawing["nodes"][index.as_u64().unwrap() as usize]["name"]);
    let describe = |edge: &Value| {
        let back = if edge["isBack"] == true { "back" } else { "" };
        let parts =
            [name(&edge["from"]), name(&edge["to"]), shown(&edge["label"]), shown(&edge["mask"]), back];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
    };
    list(&drawing["edges"]).map(describe).collect()
}

fn block_masks(text: &str) -> Vec<String> {
    list(&graphs(text, "flow")["drawings"][0]["Ok"]["nodes"])
        .map(|node| shown(&node["mask"]).into())
        .collect()
}

/// Each mark's text, and its sentence.
fn marks(text: &str) -> Vec<(String, String)> {
    let units: Vec<_> = text.encode_utf16().collect();
    let describe = |mark: &Value| {
        let [from, to] = ["from", "to"].map(|end| mark[end].as_u64().unwrap() as usize);
        (String::from_utf16(&units[from..to]).unwrap(), mark["why"].as_str().unwrap().into())
    };
    let answer = consult(text, json!({ "want": "divergence" }));
    answer["Ok"][0]["marks"].as_array().into_iter().flatten().map(describe).collect()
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
    assert_eq!(edges(LOOP, "flow"), expected);
}

#[test]
fn blocks_know_their_lines_in_both_panes() {
    let graphs = graphs(LOOP, "flow");
    assert_eq!(graphs["function"], "f");
    assert_eq!(graphs["functions"][1]["lines"][0], json!([3, 13]));
    let [before, after] = [0, 1].map(|side| &graphs["drawings"][side]["Ok"]["nodes"]);
    assert_eq!(
        Value::from_iter(list(before).map(|node| node["lines"].clone())),
        json!([[4, 4], [5, 7], [8, 9], [10, 11], [12, 13]])
    );
    assert_eq!(before[4]["isUnreachable"], true);
    assert_eq!(
        before[1]["rows"][0]["text"]["full"],
        "switch i8 %x, label %7 [ i8 1, label %body i8 -2, label %body ]"
    );

    let Answer::Report(report) = ask(&Work::new(LOOP), Query::Report) else { panic!("no report") };
    let output = Vec::from_iter(report.view.output.as_ref().unwrap().text.lines());
    assert!(list(after).any(|node| shown(&node["name"]) == "%NodeBlock"));
    for node in list(after).skip(1) {
        let label = output[node["lines"][0].as_u64().unwrap() as usize - 1].split(':').next().unwrap();
        assert_eq!(shown(&node["name"]), format!("%{label}"));
    }
}

#[test]
fn trees_link_each_block_to_its_nearest_dominator() {
    assert_eq!(edges(LOOP, "dominators"), ["%0 %head", "%head %body", "%head %7"]);
    assert_eq!(
        edges(LOOP, "post-dominators"),
        ["%head %0", "%7 %head", "%head %body", "(exit) %7", "%head %dead"]
    );
}

#[test]
fn what_cannot_be_drawn_gets_a_reason() {
    let why_not = |text| consult(text, json!({ "want": "graphs", "kind": "flow" }))["Err"].take();
    assert_eq!(why_not("declare void @f()"), "There is no function with a body to draw.");
    assert!(
        why_not("define void @f() {\n oops }").as_str().unwrap().starts_with("Before has an error on line 2")
    );
    assert_eq!(graphs(UNIFORMITY, "flow")["drawings"][1]["Err"], "This line's output is not IR.");

    let chain = |count: usize, end: fn(usize) -> String| {
        let blocks: String = (1..count).map(|next| format!("{}\nb{next}:\n", end(next))).collect();
        graphs(&format!("define void @f() {{\n{blocks} ret void }}"), "flow")["drawings"][0].take()
    };
    let jump = |next| format!("br label %b{next}");
    assert_eq!(list(&chain(300, jump)["Ok"]["nodes"]).count(), 300);
    assert_eq!(chain(301, jump)["Err"], "This function has 301 blocks, and a graph may have at most 300.");
    let fork = |next| format!("indirectbr ptr null, [label %b{next}, label %b1, label %b2]");
    assert_eq!(chain(300, fork)["Err"], "This function has 895 edges, and a graph may have at most 600.");
}

#[test]
fn a_long_block_keeps_its_terminator() {
    let text = format!("define void @f() {{\n{}ret void }}", "fence seq_cst\n".repeat(40));
    let graphs = graphs(&text, "flow");
    let rows =
        Vec::from_iter(list(&graphs["drawings"][0]["Ok"]["nodes"][0]["rows"]).map(|row| shown(&row["text"])));
    assert_eq!(rows[13..], ["fence seq_cst", "; 26 more", "ret void"]);
}

#[test]
fn masks_are_shown_where_predicate_removed_the_branches() {
    assert_eq!(
        edges(PREDICATE, "flow"),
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

    let answer = consult(DIVERGENT_BRANCH, json!({ "want": "divergence" }));
    assert_eq!([&answer["Ok"][0]["branches"], &answer["Ok"][1]["branches"]], [1, 2]);
    assert_eq!(answer["Ok"][0]["marks"][1]["cause"], 0);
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
fn each_listed_pass_has_an_example_that_runs_it_and_passes() {
    let Answer::Passes(passes) = ask(&Work::default(), Query::Passes) else { panic!("no passes") };
    for name in passes.into_iter().map(|pass| pass.name) {
        let Answer::Link(link) = ask(&Work::default(), Query::Example(name.clone())) else {
            panic!("no link")
        };
        let work = Work::from_fragment(&link.unwrap()).unwrap();
        let Answer::Report(report) = ask(&work, Query::Report) else { panic!("no report") };
        assert_eq!(report.verdict(), Verdict::Pass, "{name}");
        assert!(report.view.passes.as_ref().unwrap().split(',').any(|pass| pass == name), "{name}");
    }
}
