//! What `opt` tells the page beyond its output.

use irpad_passes::{Remark, Remedy};
use irpad_tools::{Optimized, Record};

use crate::{ours, support};

/// As in the page, before any target's table is loaded.
fn try_opt(args: &[&str], text: &str) -> irpad_tools::Output<Record> {
    support::try_opt(args, text, Default::default())
}

const ADD: &str = "define <2 x i8> @f(<2 x i8> %a, <2 x i1> %m, i32 %n) {
  %r = call <2 x i8> @llvm.vp.add(<2 x i8> %a, <2 x i8> %a, <2 x i1> %m, i32 %n)
  ret <2 x i8> %r
}";

fn record(args: &[&str], text: &str) -> Optimized {
    let Record::Opt(record) = try_opt(args, text).record else { panic!("no record") };
    *record
}

#[test]
fn the_remark_on_kept_calls_has_flags_that_expand_them() {
    let args = ["-S", "--expandvp", "-mtriple=riscv64", "-mattr=+v"];
    let record = record(&args, ADD);
    assert_eq!(record.not_in_llvm, ["flag '--expandvp'"]);
    let [Remark { remedy: Some(Remedy::Flags(_, flags)), .. }] = &record.remarks[..] else {
        panic!("{:?}", record.remarks)
    };
    let more: Vec<_> = args.into_iter().chain(flags.iter().map(String::as_str)).collect();
    assert!(!ours(&args, ADD).contains("%r = add") && ours(&more, ADD).contains("%r = add"));
}

#[test]
fn what_irpad_lacks_is_never_skipped() {
    for (args, lack) in [
        (["-S", "-passes=verify,licm"], "pass 'licm'"),
        (["-S", "-O2"], "flag '-O2'"),
        (["-S", "--inline-threshold=5"], "flag '--inline-threshold'"),
    ] {
        let output = try_opt(&args, ADD);
        assert_eq!((output.status, output.unavailable.as_deref(), &*output.stdout), (1, Some(lack), &[][..]));
    }
}

#[test]
fn a_table_that_is_not_loaded_is_named() {
    assert_eq!(record(&["-S"], "declare i32 @llvm.amdgcn.workitem.id.x()").missing_tables, ["amdgcn"]);
}
