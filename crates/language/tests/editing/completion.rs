use irpad_ir::VP_INTRINSICS;
use irpad_ir::intrinsics::Catalog;
use irpad_language::{Outline, complete};
use irpad_protocol::editing::Item;

use crate::{cursor, printed};

fn items(marked: &str) -> Vec<Item> {
    let (text, offset) = cursor(marked);
    complete(&Outline::new(&text), offset, false, &Catalog::complete())
        .map_or(Vec::new(), |found| found.items)
}

fn labels(marked: &str) -> Vec<String> {
    items(marked).into_iter().map(|item| item.label).collect()
}

fn in_function(line: &str) -> String {
    format!(
        "%pair = type {{ i8, i32 }}
@count = global i32 0
declare i8 @callee(ptr noundef, i64)
define void @f(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %evl, i1 %c, ptr %p) {{
entry:
  %wide = zext i32 %evl to i64
  br i1 %c, label %side, label %join
side:
  %aside = add i32 %evl, 1
  br label %join
join:
  %near = add i32 %evl, 2
  {line}
  %later = add i32 %evl, 3
  ret void
}}
"
    )
}

#[track_caller]
fn assert_first(line: &str, expected: &[&str]) {
    let labels = labels(&in_function(line));
    assert_eq!(labels[..expected.len().min(labels.len())], *expected, "{line}");
}

#[test]
fn values_are_those_that_dominate_with_the_wanted_type_first() {
    assert_eq!(
        labels(&in_function("%x = add i32 1, %‸")),
        ["%near", "%evl", "%wide", "%p", "%c", "%m", "%b", "%a"]
    );
    assert_first("%x = call i8 @callee(ptr noundef %p, i64 %‸", &["%wide"]);
    assert_first("store i32 0, ptr %‸", &["%p"]);
    assert_first("%x = phi i32 [ %as‸", &["%aside"]);
    assert_eq!(labels(&in_function("%ne‸")), [""; 0]);
}

#[test]
fn other_names_come_up_where_they_belong() {
    assert_eq!(labels(&in_function("br label %‸")), ["%side", "%join"]);
    assert_first("%x = phi i32 [ 0, %‸", &["%entry", "%side"]);
    assert_eq!(labels(&in_function("%x = alloca %‸")), ["%pair"]);
    assert_first("%x = load i32, ptr @‸", &["@count"]);
    assert_first("%x = add <‸", &["<4 x i1>", "<4 x i32>"]);
    assert_first("%x = load i32, ptr %p, !no‸", &["!noalias"]);
}

#[test]
fn words_suit_their_place() {
    assert_first("%x = getel‸", &["getelementptr"]);
    assert_first("st‸", &["store"]);
    assert_first("%x = add n‸", &["nuw", "nsw"]);
    assert_first("%x = icmp s‸", &["sgt", "sge", "slt", "sle", "samesign"]);
    assert_first("%x = icmp eq i‸", &["i32"]);
    assert_first("%x = add i32 1, po‸", &["poison"]);
    assert_first("%x = load i32, ptr %p, al‸", &["align"]);
    assert_first("call void @f(ptr nonn‸", &["nonnull"]);
    assert_eq!(labels("def‸"), ["define"]);
    assert_eq!(labels("define void @f() nounw‸"), ["nounwind"]);
}

#[test]
fn a_finished_word_a_number_a_string_and_prose_bring_up_nothing() {
    for line in
        ["ret void‸", "br label %join‸", "ret i32 1‸", "call void asm \"a‸dd\"", "; Check‸", "; C‸", "ret ‸"]
    {
        assert_eq!(labels(&in_function(line)), [""; 0], "{line}");
    }
}

#[test]
fn comments_complete_directives_variables_and_passes() {
    let run = "; RUN: opt %s | FileCheck %s -check-prefix RV\n";
    assert_eq!(labels(&format!("{run}; RV-N‸")), ["RV-NEXT:", "RV-NOT:"]);
    assert_eq!(labels(&format!("{run}; CH‸")), [""; 0]);
    assert_eq!(labels("; RE‸"), ["REQUIRES:", "REDEFINE:"]);
    let variables = items("; CHECK: [[A:%.*]] [[#%x,N:]] [[B:.*]]\n; CHECK: [[‸\n; CHECK: [[C:.*]]");
    assert_eq!(variables.iter().map(Item::inserted).collect::<Vec<_>>(), ["B]]", "A]]"]);
    assert_eq!(labels("; CHECK: [[A:%.*]] [[#%x,N:]] [[#‸"), ["N"]);
    assert_eq!(labels("; RUN: opt -passes=verify,mem2‸"), ["mem2reg"]);
    assert_eq!(items("; RUN: opt -passes=loops‸")[0].inserted(), "'print<loops>'");
    assert_eq!(labels("; RUN: opt -passes=verify -mtriple=mem‸"), [""; 0]);
}

/// The line, after the item of this label is taken.
fn taken(line: &str, label: &str) -> String {
    let item = items(&in_function(line)).into_iter().find(|item| item.label == label);
    format!(
        "{}{}",
        &line[..line.rfind('@').unwrap()],
        item.unwrap_or_else(|| panic!("no {label}")).inserted()
    )
}

#[test]
fn a_call_is_filled_in() {
    assert_eq!(
        taken("%r = call <4 x i32> @vp.sdiv‸", "@llvm.vp.sdiv"),
        "%r = call <4 x i32> @llvm.vp.sdiv.v4i32(<4 x i32> %a, <4 x i32> %b, <4 x i1> %m, i32 %evl)"
    );
    assert_eq!(
        taken("%r = call @llvm.vp.reduce.add‸", "@llvm.vp.reduce.add"),
        "%r = call i32 @llvm.vp.reduce.add.v4i32(i32 %near, <4 x i32> %a, <4 x i1> %m, i32 %evl)"
    );
    assert_eq!(
        taken("%r = call <vscale x 2 x double> @vp.load‸", "@llvm.vp.load"),
        "%r = call <vscale x 2 x double> @llvm.vp.load.nxv2f64.p0(ptr %p, <vscale x 2 x i1> splat (i1 true), i32 %evl)"
    );
    assert_eq!(taken("%r = call @cal‸", "@callee"), "%r = call i8 @callee(ptr poison, i64 poison)");
    assert_eq!(items("declare i64 @llvm.ctlz‸")[0].inserted(), "@llvm.ctlz.i64(i64, i1)");
    assert_eq!(items(&in_function("%r = call i32 @llvm.smi‸(i32 1, i32 2)"))[0].inserted(), "@llvm.smin");
    assert_eq!(
        taken("%r = call @llvm.amdgcn.workitem‸", "@llvm.amdgcn.workitem.id.x"),
        "%r = call i32 @llvm.amdgcn.workitem.id.x()"
    );
    assert_eq!(labels(&in_function("%r = call <4 x i32> @llvm.vp.sqrt‸")), [""; 0]);
    assert!(!labels(&in_function("%r = call float @llvm.sm‸")).contains(&"@llvm.smax".into()));
}

#[test]
fn every_offered_intrinsic_verifies_and_every_vp_one_is_offered() {
    let starts =
        ["call ", "%r = call <4 x i32> ", "%r = call <vscale x 2 x double> ", "%r = call { i64, i1 } "];
    for start in starts {
        let (text, offset) = cursor(&in_function(&format!("{start}@llvm.‸")));
        let offered = complete(&Outline::new(&text), offset, false, &Catalog::default()).unwrap().items;
        for item in &offered {
            let line = format!("{start}{}", item.inserted());
            assert_eq!(printed(&in_function(&line)).err(), None, "{line}");
        }
        let is_missing = |name: &&str| !offered.iter().any(|item| item.label[1..] == **name);
        let missing: Vec<_> = VP_INTRINSICS.iter().map(|vp| vp.name).filter(is_missing).collect();
        assert!(start != "call " || missing.is_empty(), "{missing:?}");
    }
}

#[test]
fn a_call_needs_no_spaces_around_its_equals_sign() {
    let [tight, spaced] =
        ["%q=call", "%q = call"].map(|start| labels(&in_function(&format!("{start} @call‸"))));
    assert!(tight == spaced && tight.contains(&"@callee".into()), "{tight:?}");
}
