//! Both expanders on generated calls of every VP intrinsic. `IRPAD_SEEDS=0..500` tries more.

mod generate;
mod record;
mod soundness;
#[path = "../support/mod.rs"]
mod support;

use support::*;

#[test]
fn the_pass_with_llvms_name_gives_llvms_bytes() {
    let modes = [("Discard", "Convert"), ("Convert", "Legal"), ("Discard", "Legal")];
    for seed in seeds() {
        let (text, (evl, mask)) = (generate::module(seed), modes[(seed as usize).saturating_sub(1) / 2 % 3]);
        let evl = format!("--expandvp-override-evl-transform={evl}");
        let mask = format!("--expandvp-override-mask-transform={mask}");
        let args = ["-S", "-passes=pre-isel-intrinsic-lowering", &evl, &mask];
        let Some(llvms) = llvms(&args, &text) else { return };
        assert_same_functions(&ours(&args, &text), &llvms, seed);
    }
}

#[test]
fn expand_vp_leaves_valid_ir_without_vp_calls() {
    for seed in seeds() {
        let expanded = ours(&["-S", "-passes=expand-vp,verify"], &generate::module(seed));
        let left = expanded.lines().find(|line| line.contains(" call ") && line.contains(".vp."));
        assert_eq!(left, None, "seed {seed}");
        if let Some(reread) = llvms(&["-S"], &expanded) {
            assert_same_functions(&expanded, &reread, seed);
        }
    }
}
