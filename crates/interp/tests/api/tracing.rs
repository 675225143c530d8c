use irpad_interp::{Inputs, LaneState, Outcome, RunOptions};
use irpad_ir::Module;

use crate::{parse, run};

fn trace(text: &str, inputs: &str) -> (Module, Outcome) {
    run(text, inputs, RunOptions { trace: true, ..RunOptions::new(10_000_000) })
}

const STORE: &str = "define void @f(<4 x i16> %a, ptr %to, <4 x i1> %m, i32 %n) {
  %sum = call <4 x i16> @llvm.vp.add(<4 x i16> %a, <4 x i16> %a, <4 x i1> <i1 1, i1 0, i1 poison, i1 1>, i32 %n)
  call void @llvm.vp.store(<4 x i16> %a, ptr %to, <4 x i1> %m, i32 %n)
  ret void
}";

#[test]
fn a_step_has_the_states_of_its_lanes_and_its_accesses() {
    use LaneState::*;
    let (module, outcome) = trace(STORE, "");
    let [sum, store, _] = &outcome.trace.steps[..] else { panic!("{:?}", outcome.trace) };
    assert_eq!(sum.lanes, [Enabled, MaskedOff, Poison, PastEvl]);
    assert_eq!(sum.result.as_ref().unwrap().show(&module), "<2, poison, poison, poison>");
    let writes: Vec<_> = store
        .accesses
        .iter()
        .map(|write| (write.lane, write.pointer.offset, write.datum.show(&module)))
        .collect();
    assert_eq!(writes, [(Some(0), 0, "1".into()), (Some(2), 4, "3".into())]);
}

#[test]
fn the_step_that_stops_a_run_is_last_and_has_its_lanes() {
    let (_, outcome) = trace(STORE, "to = i16 [0]");
    let last = outcome.trace.steps.last().unwrap();
    assert!(outcome.end.is_err());
    assert_eq!((vec![last.inst], last.lanes.len(), last.accesses.len()), (outcome.call_stack, 4, 1));
}

#[test]
fn calls_and_phis_are_steps_and_attributes_are_not() {
    let text = "define i8 @g(i8 noundef %a) {\n  ret i8 %a\n}
        define i8 @f() {\nentry:\n  br label %next\nnext:\n  %p = phi i8 [ 9, %entry ]
          %r = call range(i8 0, 5) i8 @g(i8 noundef %p)\n  ret i8 %r\n}";
    let (module, outcome) = trace(text, "");
    let line = |step: &irpad_interp::Step| {
        let result = step.result.as_ref().map(|result| result.show(&module)).unwrap_or_default();
        format!("{} {} {result}", step.depth, module[step.inst].op.keyword())
    };
    let steps: Vec<_> = outcome.trace.steps.iter().map(line).collect();
    assert_eq!(steps, ["0 br ", "0 phi 9", "0 call ", "1 ret ", "0 call poison", "0 ret "]);
}

/// A traced run takes no shortcut, so this also holds the two paths against each other.
#[test]
fn a_long_trace_is_cut_and_changes_nothing() {
    let text = "define i32 @f(ptr %p) {\nentry:\n  br label %loop\nloop:
          %a = phi i32 [ 1, %entry ], [ %b, %loop ]
          %b = phi i32 [ 2, %entry ], [ %mixed, %loop ]
          %i = phi i32 [ 0, %entry ], [ %next, %loop ]
          %index = trunc i32 %a to i3
          %wide = zext i3 %index to i64
          %at = getelementptr inbounds i32, ptr %p, i64 %wide
          %old = load i32, ptr %at
          %scaled = mul i32 %old, %b
          %mixed = add i32 %scaled, %i
          store i32 %mixed, ptr %at
          %next = add nuw i32 %i, 1
          %more = icmp slt i32 %next, 20000
          br i1 %more, label %loop, label %done\ndone:\n  ret i32 %mixed\n}";
    let ((_, traced), (_, plain)) = (trace(text, ""), run(text, "", RunOptions::new(10_000_000)));
    assert!(traced.trace.truncated && plain.trace.steps.is_empty() && plain.end.is_ok());
    assert_eq!((traced.end, traced.buffers, traced.steps), (plain.end, plain.buffers, plain.steps));
}

#[test]
fn inputs_read_back_from_their_text() {
    let (module, function) = parse(
        r#"define void @f(i128, <vscale x 2 x half> %"a b", { ptr, [2 x fp128] } %seed, <2 x ptr> %p, x86_fp80) { ret void }"#,
    );
    let text = "vscale=3; seed=7; -1; <0.1, -inf, 0x7d01, -nan>; {&1+8, [0.1, 0x1]}; p = <null, 0x10>\n1e400; &1 = ptr [&0-4, undef] align 2";
    for inputs in
        [Inputs::parse(&module, function, text).unwrap(), Inputs::sensible(&module, function, None).unwrap()]
    {
        assert_eq!(Inputs::parse(&module, function, &inputs.show(&module, function)), Ok(inputs));
    }
}

#[test]
fn no_cut_of_an_input_text_causes_a_panic() {
    let (module, function) = parse("define void @f(<2 x double> %a, ptr %p, { i1, half } %s) { ret void }");
    let text = "vscale = 1; a = <-1.5e+3, 0x1.8p1>; p = float [.5, -nan, é] align 8; &2 = ptr [&0+4]; s = {true, 1e}";
    let cuts = text.char_indices().flat_map(|(at, letter)| {
        [text[..at].into(), text[..at].to_owned() + &text[at + letter.len_utf8()..]]
    });
    let refused = cuts.filter(|cut: &String| Inputs::parse(&module, function, cut).is_err()).count();
    assert!(refused > text.len());
}
