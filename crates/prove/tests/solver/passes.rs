//! Proofs of irpad's own passes.

use irpad_interp::refine::{Side, counterparts};
use irpad_passes::{Context, Pass};

use crate::{Z3, parse};

/// Each function's name with its verdict.
fn verdicts(z3: &mut Z3, text: &str, pass: &str, left_out: &[&[u8]]) -> Vec<(String, String)> {
    let (before, mut after) = (parse(text), parse(text));
    (Pass::named(pass).unwrap().run)(&mut after, &mut Context::default());
    let check = |(function, namesake): (_, Option<_>)| {
        let verdict = z3.verdict(
            Side { module: &before, function },
            Side { module: &after, function: namesake.unwrap() },
        );
        (before.name_text(function.into()).unwrap(), verdict)
    };
    counterparts(&before, &after)
        .into_iter()
        .filter(|pair| !left_out.contains(&before.name_bytes(pair.0.into())))
        .map(check)
        .collect()
}

/// Names, a result and operands. `I` is a vector of integers, `F` one of floats, and so on.
#[rustfmt::skip]
const SIGNATURES: &[(&str, &str, &str)] = &[
    ("add sub mul sdiv udiv srem urem shl lshr ashr and or xor smax smin umax umin sadd.sat ssub.sat uadd.sat usub.sat", "I", "I,I,M,E"),
    ("ctpop bitreverse", "I", "I,M,E"),
    ("bswap", "W", "W,M,E"),
    ("abs ctlz cttz", "I", "I,i1 true,M,E"),
    ("fshl fshr", "I", "I,I,I,M,E"),
    ("fadd fsub fmul fdiv frem copysign minnum maxnum minimum maximum", "F", "F,F,M,E"),
    ("fneg fabs sqrt ceil floor round roundeven roundtozero rint nearbyint", "F", "F,M,E"),
    ("fma fmuladd", "F", "F,F,F,M,E"),
    ("trunc", "I", "W,M,E"),
    ("zext sext", "W", "I,M,E"),
    ("fptosi fptoui lrint llrint", "I", "F,M,E"),
    ("sitofp uitofp", "F", "I,M,E"),
    ("fpext", "D", "F,M,E"),
    ("fptrunc", "F", "D,M,E"),
    ("ptrtoint", "I", "P,M,E"),
    ("inttoptr", "P", "I,M,E"),
    ("icmp", "M", "I,I,metadata !\"slt\",M,E"),
    ("fcmp", "M", "F,F,metadata !\"olt\",M,E"),
    ("is.fpclass", "M", "F,i32 99,M,E"),
    ("select merge", "I", "M,I,I,E"),
    ("reduce.add reduce.mul reduce.and reduce.or reduce.xor reduce.smax reduce.smin reduce.umax reduce.umin", "i8", "i8,I,M,E"),
    ("reduce.fadd reduce.fmul reduce.fmax reduce.fmin reduce.fmaximum reduce.fminimum", "half", "half,F,M,E"),
    ("cttz.elts", "i32", "I,i1 false,M,E"),
    ("load", "I", "ptr,M,E"),
    ("load.ff", "{ I, i32 }", "ptr,M,E"),
    ("store", "void", "I,ptr,M,E"),
    ("gather", "I", "P,M,E"),
    ("scatter", "void", "I,P,M,E"),
    ("!strided.load", "I", "ptr,i64,M,E"),
    ("!strided.store", "void", "I,ptr,i64,M,E"),
    ("!reverse", "I", "I,M,E"),
    ("!splice", "I", "I,I,i32 -1,M,E,E"),
];

/// A function for each VP intrinsic.
fn every_intrinsic(lanes: &str) -> String {
    let vectors = [('I', "i8"), ('W', "i16"), ('F', "half"), ('D', "float"), ('P', "ptr"), ('M', "i1")];
    let ty = |text: &str| {
        vectors.iter().fold(text.replace('E', "i32"), |text, (letter, lane)| {
            text.replace(*letter, &format!("<{lanes} x {lane}>"))
        })
    };
    let mut text = String::new();
    for (names, result, operands) in SIGNATURES {
        let operand = |(at, operand): (usize, &str)| {
            if operand.contains(' ') { operand.into() } else { format!("{} %a{at}", ty(operand)) }
        };
        let operands: Vec<String> = operands.split(',').enumerate().map(operand).collect();
        let parameters: Vec<_> = operands.iter().filter(|operand| operand.contains('%')).cloned().collect();
        let (define, value) = if *result == "void" { ("", "") } else { ("%r = ", " %r") };
        for name in names.split(' ') {
            let name =
                name.strip_prefix('!').map_or(format!("vp.{name}"), |name| format!("experimental.vp.{name}"));
            let (result, parameters, operands) = (ty(result), parameters.join(", "), operands.join(", "));
            text += &format!("define {result} @{name}({parameters}) vscale_range(1, 2) {{\n");
            text += &format!("{define}call {result} @llvm.{name}({operands})\nret {result}{value}\n}}\n");
        }
    }
    text
}

fn assert_expands_every_intrinsic(lanes: &str, proved: &str) {
    let Some(mut z3) = Z3::find() else { return };
    let mut verdicts = verdicts(&mut z3, &every_intrinsic(lanes), "expand-vp", &[]);
    assert_eq!(verdicts.len(), 94);
    verdicts.retain(|(_, verdict)| verdict != proved);
    assert_eq!(verdicts, []);
}

#[test]
fn expand_vp_on_fixed_vectors() {
    assert_expands_every_intrinsic("2", "proved, for all inputs");
}

#[test]
fn expand_vp_on_scalable_vectors() {
    assert_expands_every_intrinsic("vscale x 1", "proved, for all inputs at vscale 1 and 2");
}

#[test]
fn split_aggregate_select_on_its_own_tests() {
    let Some(mut z3) = Z3::find() else { return };
    let text = include_str!("../../../../tests/passes/aggregate-select.ll");
    let mut verdicts = verdicts(&mut z3, text, "split-aggregate-select", &[]);
    assert!(!verdicts.is_empty());
    verdicts.retain(|(_, verdict)| !verdict.starts_with("proved"));
    assert_eq!(verdicts, []);
}

#[test]
fn predicate_on_its_own_regions() {
    let Some(mut z3) = Z3::find() else { return };
    let text = include_str!("../../../../tests/passes/predicate/regions.ll");
    // One has a loop without a bound, and the other a volatile access.
    let mut verdicts = verdicts(&mut z3, text, "predicate", &[b"around_a_loop", b"effects"]);
    assert!(!verdicts.is_empty());
    verdicts.retain(|(_, verdict)| !verdict.starts_with("proved"));
    assert_eq!(verdicts, []);
}
