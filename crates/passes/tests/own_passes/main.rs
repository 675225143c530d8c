//! irpad's own passes under the refinement check, on generated code. `IRPAD_SEEDS=0..5000` tries more.

mod generate;

use irpad_interp::refine::{self, Budget, Side, Verdict};
use irpad_ir::intrinsics::Catalog;
use irpad_ir::{Module, Op};
use irpad_passes::{Context, Pipeline};
use irpad_syntax::ParseOptions;

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("IRPAD_SEEDS") else { return 0..40 };
    let (start, end) = range.split_once("..").expect("IRPAD_SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

fn read(text: &str) -> Module {
    let mut parsed = irpad_syntax::parse(text.as_bytes(), &ParseOptions::new("test.ll", &Catalog::default()));
    assert!(parsed.diagnostics.is_empty(), "{:?}\n{text}", parsed.diagnostics);
    let faults = irpad_ir::verify(&mut parsed.module);
    assert!(faults.is_empty(), "{faults:?}\n{text}");
    parsed.module
}

/// The text after a pass, and the check's verdict on `@f`, which must not be a counterexample.
fn checked(pass: &str, text: &str) -> (String, Verdict) {
    let (before, stage) = (read(text), Pipeline::parse(pass).unwrap().stages[0]);
    let mut after = before.clone();
    (stage.pass.run)(&mut after, &mut Context { lanes: stage.lanes, ..Context::default() });
    let printed = String::from_utf8(irpad_syntax::print(&after).into_bytes()).unwrap();
    let after = read(&printed);
    let [before, after] =
        [&before, &after].map(|module| Side { module, function: module.global_named("f").unwrap() });
    let verdict = refine::check(before, after, Budget { inputs: 100, steps: 300_000 });
    assert!(!matches!(verdict, Verdict::Refuted(_)), "{pass}: {verdict:?}\n{text}\n{printed}");
    (printed, verdict)
}

/// Whether the check compared the two sides on some input.
fn has_evidence(verdict: &Verdict) -> bool {
    match *verdict {
        Verdict::NoCounterexample(tally) => tally.agreed > 0,
        Verdict::Proved { inputs, undefined } => inputs > undefined,
        _ => false,
    }
}

#[test]
fn an_acyclic_function_ends_as_one_block_that_does_the_same() {
    let mut compared = 0;
    for seed in seeds() {
        let (after, verdict) = checked("predicate", &generate::branches(seed, false));
        let module = read(&after);
        let mut insts = module.function_insts(module.global_named("f").unwrap());
        assert!(
            !insts.any(|inst| matches!(module[inst].op, Op::Br | Op::Switch | Op::Phi)),
            "seed {seed}:\n{after}"
        );
        compared += usize::from(has_evidence(&verdict));
    }
    assert!(compared * 4 > seeds().count() * 3, "only {compared} were compared");
}

#[test]
fn any_control_flow_keeps_its_meaning() {
    for seed in seeds() {
        let text = generate::branches(seed, true);
        checked("predicate", &text);
        checked("predicate<vf=2>", &text);
    }
}

#[test]
fn widened_loops_keep_their_meaning() {
    let mut compared = 0;
    for seed in seeds() {
        let (after, verdict) =
            checked(&format!("predicate<vf={}>", 1 + seed % 5), &generate::counted_loop(seed));
        compared += usize::from(after.contains("vector.body") && has_evidence(&verdict));
    }
    assert!(compared * 4 > seeds().count(), "only {compared} were widened and compared");
}

#[test]
fn overflow_tests_are_right_for_every_small_input() {
    for op in ["uadd", "sadd", "usub", "ssub", "umul", "smul"] {
        for (ty, flag) in [
            ("i1", "i1"),
            ("i2", "i1"),
            ("i5", "i1"),
            ("<2 x i2>", "<2 x i1>"),
            ("i64", "i1"),
            ("i128", "i1"),
        ] {
            let pair = format!("{{ {ty}, {flag} }}");
            let text = format!(
                "define {pair} @f({ty} %a, {ty} %b) {{\n%r = call {pair} @llvm.{op}.with.overflow({ty} %a, {ty} %b)\nret {pair} %r\n}}"
            );
            let (after, verdict) = checked("expand-overflow", &text);
            assert!(!after.contains("with.overflow") && has_evidence(&verdict), "{verdict}\n{after}");
        }
    }
}

#[test]
fn masks_read_as_formulas() {
    let module = read(
        "define void @f(i1 %a, i8 %x) {
         entry: br i1 %a, label %done, label %test
         test: switch i8 %x, label %done [ i8 1, label %small  i8 2, label %small ]
         small: br label %done
         done: ret void }",
    );
    let name = |block: irpad_ir::BlockId| module.name_text(block.into()).unwrap();
    let spell = |value| irpad_syntax::Excerpts::new(&module).name(value);
    let regions = irpad_passes::masks(&module, module.global_named("f").unwrap(), &spell);
    let lines = regions.iter().flatten().map(|mask| {
        format!("{}{}: {}", name(mask.block), mask.successor.map(name).unwrap_or_default(), mask.formula)
    });
    let expected = [
        "%entry: true",
        "%entry%done: %a",
        "%entry%test: !%a",
        "%test: !%a",
        "%test%small: !%a && (%x == 1 || %x == 2)",
        "%test%done: !%a && %x != 1 && %x != 2",
        "%small: !%a && (%x == 1 || %x == 2)",
        "%small%done: !%a && (%x == 1 || %x == 2)",
    ];
    assert_eq!(Vec::from_iter(lines), expected);
}
