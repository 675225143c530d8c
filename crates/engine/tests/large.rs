//! Long chains and deep nesting, on a stack as small as Wasm's.

use std::fmt::Write;
use std::rc::Rc;

use irpad_engine::Engine;
use irpad_passes::PASSES;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::{Report, Verdict};
use irpad_protocol::{decode, encode};

const WASM_STACK_BYTES: usize = 1 << 20;

/// The output of `passes` on `ir` has `expected` in it.
fn check(passes: &str, ir: &str, expected: &str) {
    assert_eq!(report(passes, ir, expected).runs[0].verdict, Verdict::Pass, "{passes}");
}

fn report(passes: &str, ir: &str, expected: &str) -> Rc<Report> {
    let text =
        format!("; RUN: opt -S -passes='{passes}' %s | FileCheck %s\n; CHECK{{LITERAL}}: {expected}\n{ir}");
    let answer = move || {
        let mut engine = Engine::full();
        engine.add_table("amdgcn", include_str!("../../ir/src/intrinsics/tables/amdgcn.txt").into()).unwrap();
        encode(&engine.answer(&Request::new(Work::new(text), Query::Report)).unwrap())
    };
    let json =
        std::thread::Builder::new().stack_size(WASM_STACK_BYTES).spawn(answer).unwrap().join().unwrap();
    let Some(Answer::Report(report)) = decode(&json) else { panic!("{passes}: no report") };
    report
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, index| {
        _ = writeln!(text, "{}", line(index, index + 1));
        text
    })
}

#[test]
fn a_chain_of_blocks() {
    let blocks = lines(200_000, |this, next| format!("b{this}: br label %b{next}"));
    check("expand-vp", &format!("define void @f() {{\n{blocks}b200000: ret void\n}}"), "b200000:");
}

#[test]
fn a_chain_of_metadata() {
    let nodes = lines(200_000, |this, next| format!("!{this} = !{{!{next}}}"));
    check("expand-vp", &format!("!all = !{{!0}}\n{nodes}!200000 = !{{}}"), "!200000 = !{}");
}

#[test]
fn a_value_with_many_uses() {
    let uses = lines(100_000, |this, _| format!("%v{this} = add <1 x i8> %x, %a"));
    let call = "%x = call <1 x i8> @llvm.vp.add(<1 x i8> %a, <1 x i8> %a, <1 x i1> %m, i32 1)";
    let ir = format!("define void @f(<1 x i8> %a, <1 x i1> %m) {{\n{call}\n{uses}ret void\n}}");
    check("expand-vp", &ir, "%v99999 = add");
}

#[test]
fn a_huge_array_of_zeros() {
    let global = "@g = global [4000000000 x i64] zeroinitializer";
    check("expand-vp", global, global);
}

#[test]
fn nesting_up_to_the_limit() {
    let nested = |open: &str, core: &str, close: &str| [&open.repeat(250), core, &close.repeat(250)].concat();
    let ir = [
        format!("@t = external global {}", nested("[1 x ", "i8", "]")),
        format!("@c = global {}", nested("ptr getelementptr (i8, ", "ptr @t", ", i64 1)")),
        format!("!all = !{{!0}}\n!0 = {}", nested("!{", "", "}")),
    ];
    check("expand-vp", &ir.join("\n"), "!all = ");
}

/// A pass that recursed on either chain would need more than the stack has.
#[test]
fn each_pass_on_a_chain_of_blocks_and_values() {
    let blocks =
        lines(20_000, |this, next| format!("b{this}: %v{next} = add i8 %v{this}, 1 br label %b{next}"));
    let ir = format!(
        "define void @f(i8 %v0) {{\n%p = alloca i8, addrspace(5) br label %b0\n{blocks}b20000: store i8 %v20000, ptr addrspace(5) %p ret void\n}}"
    );
    let ir = format!("target triple = \"amdgcn-amd-amdhsa\"\n{ir}");
    // The printers of trees indent each level, so their output passes its limit.
    let passes: Vec<_> = PASSES
        .iter()
        .map(|pass| pass.name)
        .filter(|name| !name.ends_with("domtree>") && !name.starts_with("no-op"))
        .collect();
    check(&passes.join(","), &ir, "ret void");
    assert!(format!("{:?}", report("print<domtree>", &ir, "ret void").problems).contains("limit of 256 MiB"));
}
