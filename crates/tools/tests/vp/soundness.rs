//! The refinement check on `expand-vp`: it finds nothing, and it would if a rule were wrong.

use irpad_interp::refine::{self, Budget, Side, Verdict};
use irpad_ir::{InstId, Module, Origin, Value};
use irpad_passes::rule;

use crate::{generate, module_after, seeds};

const EXPAND: &[&str] = &["-passes=expand-vp"];

/// Each function's name, with the verdict on it.
fn verdicts(before: &Module, after: &Module) -> Vec<(String, Verdict)> {
    let budget = Budget { inputs: 200, ..Budget::default() };
    let check = |(function, namesake): (_, Option<_>)| {
        let sides = (Side { module: before, function }, Side { module: after, function: namesake.unwrap() });
        (before.name_text(Value::Global(function)).unwrap(), refine::check(sides.0, sides.1, budget))
    };
    refine::counterparts(before, after).into_iter().map(check).collect()
}

#[test]
fn expand_vp_refines_every_intrinsic() {
    for seed in seeds() {
        let text = generate::module(seed);
        for (name, verdict) in verdicts(&module_after(&[], &text), &module_after(EXPAND, &text)) {
            let function =
                text.split("define ").find(|function| function.contains(&format!("{name}("))).unwrap();
            match verdict {
                Verdict::Refuted(_) => panic!("seed {seed}: {verdict}\n{function}"),
                // Constant operands can make a call undefined on every input, and seed 0 has none.
                Verdict::Unknown(_) if seed == 0 => panic!("{verdict}\n{function}"),
                _ => {}
            }
        }
    }
}

/// Expands one call, lets `damage` undo what `rule` made for it, and expects that alone to be caught.
fn assert_caught(ty: &str, call: &str, rule: &str, damage: impl Fn(&mut Module, InstId)) {
    let (define, result) = if ty == "void" { ("", "") } else { ("%r = ", "%r") };
    let text = format!(
        "define {ty} @f(<4 x i8> %a, <4 x i8> %b, <4 x float> %x, ptr %p, <4 x i1> %m, i32 %n) {{\n\
         {define}call {ty} @llvm.vp.{call}, <4 x i1> %m, i32 %n)\nret {ty} {result}\n}}"
    );
    let (before, mut after) = (module_after(&[], &text), module_after(EXPAND, &text));
    let is_refuted = |after: &Module| matches!(verdicts(&before, after)[0].1, Verdict::Refuted(_));
    assert!(!is_refuted(&after));
    let by_rule =
        |&inst: &InstId| matches!(after.origin(inst), Origin::Made { rule: made_by, .. } if made_by == rule);
    let made = after.function_insts(after.global_named("f").unwrap()).filter(by_rule).last();
    damage(&mut after, made.expect("the rule makes an instruction"));
    assert!(is_refuted(&after), "{call} without its {rule}");
}

/// As if a `select` had never been made, and its users took its first value.
fn bypass(module: &mut Module, select: InstId) {
    module.replace_all_uses(select.into(), module.operands(select)[1]);
}

#[test]
fn a_missing_safe_divisor_is_caught() {
    for op in ["sdiv", "udiv", "srem", "urem"] {
        assert_caught("<4 x i8>", &format!("{op}(<4 x i8> %a, <4 x i8> %b"), rule::SAFE_DIVISOR, bypass);
    }
}

#[test]
fn a_wrong_neutral_element_is_caught() {
    let fill_with_zero = |module: &mut Module, select: InstId| {
        let zero = module.zero(module[select].ty);
        module.set_operand(select, 2, zero);
    };
    for call in ["mul(i8 3", "and(i8 -1", "smax(i8 -100", "smin(i8 100", "umin(i8 100"] {
        assert_caught("i8", &format!("reduce.{call}, <4 x i8> %a"), rule::NEUTRAL_ELEMENT, fill_with_zero);
    }
    for call in ["fadd(float -0.0", "fmul(float 1.0", "fmax(float -1.0", "fminimum(float 1.0"] {
        assert_caught(
            "float",
            &format!("reduce.{call}, <4 x float> %x"),
            rule::NEUTRAL_ELEMENT,
            fill_with_zero,
        );
    }
}

#[test]
fn an_ignored_evl_is_caught() {
    assert_caught("void", "store(<4 x i8> %a, ptr %p", rule::JOIN_MASKS, bypass);
    assert_caught("<4 x i8>", "load(ptr %p", rule::JOIN_MASKS, bypass);
    assert_caught("i8", "reduce.add(i8 0, <4 x i8> %a", rule::JOIN_MASKS, bypass);
}
