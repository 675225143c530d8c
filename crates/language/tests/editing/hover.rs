use irpad_ir::intrinsics::Catalog;
use irpad_language::{Outline, hover, occurrences};

use crate::cursor;

const TEXT: &str = r#"; RUN: opt -S -passes='verify,print<loops>' %s | FileCheck %s --check-prefixes=A,B-C
%pair = type { i8, i32 }
@g = addrspace(1) global i32 0
define i32 @f(<4 x i32> %v, i32, ptr captures(none) %pair) #0 {
; B-C-NEXT: [[X:%.*]] = {{add}}
; CHECK: unused
  %sum = add nsw i32 %0, 1 ; a note
  this line is broken "
  %less = icmp ult i32 %sum, 2, !range !0
  %nan = fcmp ult float 0.0, 1.0
  %old = atomicrmw add ptr %pair, i32 1 acq_rel
  %field = getelementptr %pair, ptr %pair, i32 0
  %r = call <4 x i1> @llvm.vp.icmp.v4i32(<4 x i32> %v, <4 x i32> %v, metadata !"sle", <4 x i1> poison, i32 4)
  br label %next
next:
  %self = phi i32 [ 0, %1 ], [ %self, %next ]
  br label %next
}
attributes #0 = { nounwind }
!0 = !{i32 0, i32 2}
"#;

/// All that the hover says, where `marked` first stands in the text.
fn says(marked: &str) -> Option<String> {
    let (snippet, offset) = cursor(marked);
    let found = hover(&Outline::new(TEXT), TEXT.find(&snippet).unwrap() + offset, &Catalog::default())?;
    let parts = [Some(found.title), Some(found.about), found.definition, found.text, found.link];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" | "))
}

#[track_caller]
fn assert_says(marked: &str, parts: &[&str]) {
    let said = says(marked).unwrap_or_default();
    assert!(parts.iter().all(|part| said.contains(part)), "{marked}: {said}");
}

#[test]
fn a_name_shows_its_type_and_definition_despite_a_broken_line() {
    assert_says("i32 %s‸um", &["i32 %sum | value · line 7 · 1 use | %sum = add nsw i32 %0, 1"]);
    assert_says("%l‸ess", &["i1 %less | value · line 9 · no uses"]);
    assert_says("i32 %‸0", &["i32 %0 | argument · line 4 · 1 use | define i32 @f("]);
    assert_says("label %n‸ext", &["label %next | block · line 15 · 3 uses | Reached from `%1`, `%next`."]);
    assert_says("@‸g", &["ptr addrspace(1) @g | global"]);
    assert_says(") #‸0", &["attributes #0 = { nounwind }"]);
    assert_says("!range !‸0", &["!0 = !{i32 0, i32 2}"]);
}

#[test]
fn a_type_and_a_value_may_share_a_name() {
    assert_says("getelementptr %p‸air", &["%pair = type { i8, i32 } | Size 8, alignment 4"]);
    assert_says("%pair, ptr %p‸air", &["ptr %pair | argument · line 4 · 2 uses"]);
}

#[test]
fn a_words_place_decides_its_meaning() {
    assert_says("sum = a‸dd", &["instruction", "#add-instruction"]);
    assert_says("atomicrmw a‸dd", &["atomic operation", "#atomicrmw-instruction"]);
    assert_says("icmp u‸lt", &["Less, as unsigned."]);
    assert_says("fcmp u‸lt", &["Less, or either is a NaN."]);
    assert_says("n‸sw", &["flag", "#add-instruction"]);
    assert_says("acq‸_rel", &["ordering"]);
    assert_says("(no‸ne)", &["captures | attribute"]);
    assert_says("noun‸wind", &["#function-attributes"]);
    assert_says("!ra‸nge", &["#range-metadata"]);
    assert_says("!\"s‸le", &["Less or equal, as signed."]);
    assert_says("@llvm.v‸p", &["@llvm.vp.icmp(a, b, predicate, mask, evl)", "`icmp` in each enabled lane"]);
}

#[test]
fn comments_explain_only_what_a_tool_reads() {
    assert_says("R‸UN", &["TestingGuide.html"]);
    assert_says("print<lo‸ops>", &["print<loops> | pass"]);
    assert_says("B-C-N‸EXT", &["FileCheck.html#the-check-next-directive"]);
    assert_says("[[‸X", &["keeps what it matched"]);
    assert_says("{{a‸dd", &["regular expression"]);
    assert_eq!(["CH‸ECK: unused", "a n‸ote", "o‸pt"].map(says), [None, None, None]);
    assert!(hover(&Outline::new("f:\n  add a0, a0, a1"), 6, &Catalog::default()).is_none());
}

#[test]
fn a_number_that_is_not_written_is_defined_where_its_block_starts() {
    let found = occurrences(&Outline::new(TEXT), TEXT.find("%1 ]").unwrap()).unwrap();
    assert_eq!(found.definition.unwrap().start as usize, TEXT.find("%sum").unwrap());
}
