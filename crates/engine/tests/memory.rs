//! What an engine remembers saves it work, and changes no answer.

use irpad_engine::Engine;
use irpad_protocol::encode;
use irpad_protocol::graph::GraphKind;
use irpad_protocol::message::{Answer, Query, Request, Rewrite};
use irpad_protocol::permalink::{Recording, Work};
use irpad_protocol::reading::Style;
use irpad_protocol::report::{Report, Verdict};

const DIVIDE: &str = "\
; RUN: opt -S -passes=expand-vp < %s | FileCheck %s
; RUN: opt -S -passes=dce %s -o %t
; RUN: llc < %s | FileCheck %s
define <4 x i32> @f(<4 x i32> %a, <4 x i1> %mask, i32 %evl) {
; CHECK: sdiv
  %1 = call <4 x i32> @llvm.vp.sdiv.v4i32(<4 x i32> %a, <4 x i32> %a, <4 x i1> %mask, i32 %evl)
  %2 = add <4 x i32> %1, %a
  br label %3
3:
  ret <4 x i32> %1
}
";

const TEXTS: [&str; 6] = [
    DIVIDE,
    include_str!("../../../tests/passes/examples/predicate.ll"),
    // The verifier's error has a note.
    "; RUN: opt -S %s\n; RUN: not opt -S %s\ndefine i8 @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}\n",
    "@s = constant [7 x i8] c\"a\n; b\n;\"\n/* ; \"\n*/ define void @f() {\n  ret void, !a !0\n}\n!0 = !{!\";\"}\n",
    "; RUN: opt -S %s | opt -S -passes=dce | FileCheck %s\n; RUN: irpad run %s\n; CHECK: udiv\n\
     define i32 @main() {\n  %q = udiv i32 1, 0\n  ret i32 %q\n}\n",
    "; RUN: split-file %s %t\n; RUN: opt -S @%t/flags %t/a.ll\n;--- flags\n-passes=dce\n;--- a.ll\n\
     define void @f() {\n  %x = add i8 1, 1\n  ret void\n}\n",
];

fn queries() -> [Query; 9] {
    [
        Query::Report,
        Query::After(Style { diff: true, terse: false }),
        Query::Steps { index: 2, terse: false },
        Query::Lanes,
        Query::Divergence,
        Query::Graphs { kind: GraphKind::Flow, function: None },
        Query::Rewrite(Rewrite::AddCheck { output_line: 5 }),
        Query::Rewrite(Rewrite::UpdateChecks),
        Query::Sharing { only: None },
    ]
}

fn ask(engine: &mut Engine, work: &Work, query: Query) -> Answer {
    engine.answer(&Request::new(work.clone(), query)).unwrap()
}

fn report(engine: &mut Engine, work: &Work) -> Report {
    let Answer::Report(report) = ask(engine, work, Query::Report) else { panic!("no report") };
    (*report).clone()
}

/// Most edits touch only comments and spacing, unless they land in a string.
fn edit(work: &mut Work, random: &mut fastrand::Rng) {
    let mut lines = Vec::from_iter(work.text.split('\n').map(String::from));
    let at = random.usize(..lines.len());
    let comment = random.choice(["; CHECK: ret", "; CHECK-NOT: é \"", "", ";", "  ; /* 😀"]).unwrap();
    match random.u8(..16) {
        0..5 => lines.insert(at, comment.into()),
        5..7 => lines[at] += comment,
        7 => lines[at].insert_str(0, " \t"),
        8..10 => lines.retain(|line| line != comment),
        10 => lines[at] = lines[at].replace("add", "mul").replace("dce", "instnamer").replace("i8 1", "i8 2"),
        11 => _ = lines.remove(at),
        12 => work.after = random.bool().then(|| work.text.replace("add", "sub")),
        13 => work.passes = random.bool().then(|| "instnamer".into()),
        14 => {
            let key = report(&mut Engine::full(), work).view.foreign.clone().and_then(|foreign| foreign.key);
            let output = random.choice(["sdiv\n", "ret\n"]).unwrap().into();
            work.recordings = Vec::from_iter(key.map(|(command, input)| Recording {
                command,
                input,
                output,
                ..Recording::default()
            }));
        }
        _ => work.run = Some(random.u32(..3)),
    }
    work.text = lines.join("\n");
}

#[test]
fn a_long_lived_engine_answers_as_a_fresh_one() {
    let mut engine = Engine::full();
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut work = Work { run: Some(random.u32(..3)), ..Work::new(TEXTS[seed as usize % TEXTS.len()]) };
        for _ in 0..12 {
            for query in queries().into_iter().filter(|_| random.bool()) {
                let [kept, fresh] = [&mut engine, &mut Engine::full()]
                    .map(|engine| encode(&ask(engine, &work, query.clone())));
                assert_eq!(kept, fresh, "seed {seed}, {query:?} of\n{}", work.text);
            }
            edit(&mut work, &mut random);
        }
    }
}

#[test]
fn opt_runs_again_only_for_other_code() {
    let mut engine = Engine::full();
    let mut ask_all = |text: &str| {
        for (run, query) in (0..2).flat_map(|run| queries().map(|query| (run, query))) {
            if query != Query::Rewrite(Rewrite::UpdateChecks) {
                ask(&mut engine, &Work { run: Some(run), ..Work::new(text) }, query);
            }
        }
        (report(&mut engine, &Work::new(text)).runs[0].verdict, engine.opt_runs())
    };
    assert_eq!(ask_all(DIVIDE), (Verdict::Pass, 2));
    assert_eq!(
        ask_all(&DIVIDE.replace("; CHECK: sdiv", "\n; CHECK: sdiv\n; CHECK: udiv")),
        (Verdict::Fail, 2)
    );
    assert_eq!(ask_all(&DIVIDE.replace("=dce", "=adce")), (Verdict::Pass, 3));
    assert_eq!(ask_all(&DIVIDE.replace("vp.sdiv", "vp.udiv")), (Verdict::Fail, 5));
}

#[test]
fn a_kept_error_moves_with_its_line() {
    let mut engine = Engine::small();
    let mut line_of_error =
        |text: &str| report(&mut engine, &Work::new(text)).problems[0].place.unwrap().line;
    assert_eq!(line_of_error(TEXTS[2]), 4);
    assert_eq!(line_of_error(&TEXTS[2].replace("{\n", "{\n; CHECK: a\n\n")), 6);
    assert_eq!(engine.opt_runs(), 1);
}

#[test]
fn a_second_query_gets_the_first_ones_run() {
    let (mut engine, mut work) = (Engine::full(), Work::new(DIVIDE));
    let first = report(&mut engine, &work);
    ask(&mut engine, &Work::default(), Query::Passes);
    ask(&mut engine, &Work { run: Some(1), ..work.clone() }, Query::Lanes);
    work.view.diff = true;
    assert!(std::rc::Rc::ptr_eq(&first.view, &report(&mut engine, &work).view));
}
