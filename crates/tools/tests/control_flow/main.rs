//! The analyses, `structurizecfg` and AMDGPU's passes on random control flow. `IRPAD_SEEDS=0..500` tries more.

mod generate;
#[path = "../support/mod.rs"]
mod support;

use irpad_interp::refine::{self, Budget, Side, Verdict};
use irpad_ir::intrinsics::Catalog;
use irpad_passes::analysis::divergent_values;
use irpad_target::{Arch, Target, Variance};
use support::*;

/// The order of a list of cycles or late uses changes from one run of LLVM to the next.
fn sorted_summaries(text: &[u8]) -> Vec<Vec<String>> {
    let lines = |part: &str| {
        let mut lines: Vec<_> = part.lines().map(String::from).collect();
        if part.contains("TEMPORAL") || part.contains("CYCLES") {
            lines.sort();
        }
        lines
    };
    String::from_utf8_lossy(text).split("\nBLOCK ").map(lines).collect()
}

#[test]
fn the_printers_give_llvms_text() {
    for (seed, name) in
        seeds().zip(["uniformity", "domtree", "postdomtree", "loops", "cycles"].iter().cycle())
    {
        let (text, passes) = (generate::module(seed, 0.4), format!("-passes=print<{name}>"));
        let Some(llvms) = llvm_opt(&["-disable-output", &passes], &text) else { return };
        let ours = opt(&["-disable-output", &passes], &text);
        assert_eq!(sorted_summaries(&ours.stderr), sorted_summaries(&llvms.stderr), "seed {seed}");
    }
}

#[test]
fn the_transformations_give_llvms_bytes() {
    for seed in seeds() {
        let (back_odds, passes) = match seed % 3 {
            0 => (0.4, "-passes=structurizecfg"),
            1 => (0.2, "-passes=structurizecfg<skip-uniform-regions>"),
            _ => (0.0, "-passes=structurizecfg,amdgpu-annotate-uniform,si-annotate-control-flow"),
        };
        let text = generate::module(seed, back_odds);
        let Some(llvms) = llvms(&["-S", passes], &text) else { return };
        assert_same_functions(&ours(&["-S", passes], &text), &llvms, seed);
    }
}

#[test]
fn structurizecfg_keeps_the_meaning_or_warns() {
    let mut confirmed = 0;
    for seed in seeds().take(3) {
        for function in generate::module(seed, 0.3).split_inclusive("}\n") {
            let warns = !opt(&["-S", "-passes=structurizecfg"], function).stderr.is_empty();
            let [before, after] =
                [&[][..], &["-passes=structurizecfg"]].map(|args| module_after(args, function));
            let side =
                |module| Side { module, function: irpad_ir::Module::functions(module).next().unwrap() };
            match refine::check(side(&before), side(&after), Budget { inputs: 40, steps: 20_000 }) {
                verdict @ Verdict::Refuted(_) => assert!(warns, "{verdict}\n{function}"),
                Verdict::Unknown(_) => {}
                _ => confirmed += 1,
            }
        }
    }
    assert!(confirmed > 10);
}

#[test]
fn amdgpus_intrinsics_diverge_as_in_llvm() {
    let catalog = Catalog::complete();
    let names = || catalog.intrinsics().map(|it| it.name()).filter(|name| name.starts_with("llvm.amdgcn."));
    // Only the names matter, so all get one signature.
    let declarations: String = names().map(|name| format!("declare i32 @{name}(i32, i32)\n")).collect();
    let call = |name, operand| format!("call i32 @{name}(i32 %{operand}, i32 %{operand})\n");
    let calls: String = names().flat_map(|name| [call(name, "uniform"), call(name, "divergent")]).collect();
    let text =
        format!("{declarations}define void @f(i32 inreg %uniform, i32 %divergent) {{\n{calls}ret void\n}}");
    let args = ["-mtriple=amdgcn", "-disable-verify", "-disable-output", "-passes=print<uniformity>"];
    let Some(llvms) = llvm_opt(&args, &text) else { return };
    let printed = String::from_utf8(llvms.stderr).unwrap();
    let mut marks =
        printed.lines().filter(|line| line.contains(" call ")).map(|line| line.contains("DIVERGENT:"));
    for name in names() {
        let ours = match (Target { arch: Some(Arch::AmdGcn), cpu: "", features: "" }).intrinsic_variance(name)
        {
            Variance::Uniform => [false, false],
            Variance::AsOperands => [false, true],
            Variance::Divergent(_) => [true, true],
        };
        assert_eq!(ours.map(Some), [marks.next(), marks.next()], "{name}");
    }
}

#[test]
fn each_divergent_value_has_its_reason() {
    let module = module_after(&[], include_str!("../../../../tests/passes/examples/uniformity.ll"));
    let name = |value| module.name_text(value).unwrap_or("branch".into());
    let explained: Vec<_> = (divergent_values(&module, module.global_named("count").unwrap(), &name)
        .into_iter())
    .map(|it| format!("{}: {}", name(it.value), it.reason))
    .collect();
    let expected = [
        "%id: it is the thread's own number (a source of divergence)",
        "%done: it uses the divergent %id",
        "branch: it uses the divergent %done",
        "%last: the divergent branch in %loop lets threads leave the loop in different iterations, each with its own %i (temporal divergence)",
        "%small: it uses the divergent %last",
        "branch: it uses the divergent %small",
        "%side: the divergent branch in %after sends threads here along different paths (sync dependence)",
    ];
    assert_eq!(explained, expected);
}
