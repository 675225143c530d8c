//! Reductions with the built-in tools.

use irpad_lit::{Script, run_in_memory};
use irpad_reduce::{Reducer, Stop};
use irpad_tools::IrSettings;

const MODULE: &str = r#"
@table = internal constant [2 x ptr] [ptr @other, ptr blockaddress(@jumps, %next)], align 8
@count = global i32 0

define void @jumps() {
  indirectbr ptr blockaddress(@jumps, %next), [label %next]
next:
  ret void
}

; A remark.
define internal i32 @other(i32 noundef %a) nounwind {
  %r = add nsw i32 %a, 1, !annotation !1
  ret i32 %r
}

define i32 @f(ptr %p, i32 %n, <4 x i32> %v, <4 x i1> %m) nounwind {
entry:
  %slot = alloca i32
  store i32 %n, ptr %slot
  switch i32 %n, label %loop [ i32 0, label %out  i32 1, label %out ]
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %slot
  %called = tail call i32 @other(i32 %old)
  %product = mul nuw i32 %called, 7
  store i32 %product, ptr @count
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %out
out:
  %back = call <4 x i32> @llvm.experimental.vp.reverse(<4 x i32> %v, <4 x i1> %m, i32 2)
  %lane = extractelement <4 x i32> %back, i32 0
  ret i32 %lane
}

!named = !{!0}
!0 = !{ptr @count}
!1 = !{!"note"}
"#;

fn reduced(head: &str) -> Result<String, Stop> {
    let settings = IrSettings::for_command_line();
    let run = &mut |text: &str, script: &Script| Ok(run_in_memory(text, script, &[], &settings));
    let mut reduction = Reducer::start(&format!("{head}\n{MODULE}"), None, &settings.catalog, run)?.reduction;
    while !reduction.is_done {
        let mut reducer = Reducer::resume(reduction, &settings.catalog)?;
        reducer.attempt(run)?;
        reduction = reducer.reduction;
    }
    Ok(reduction.text())
}

#[test]
fn a_directive_keeps_its_label_and_the_line_that_it_came_nearest_to() {
    let head = "; RUN: opt -S < %s\n; RUN: opt -S -passes=mem2reg < %s | FileCheck %s\n\
        ; CHECK-LABEL: i32 @other(\n; CHECK: add\n; CHECK-LABEL: define {{.*}} @f(\n; CHECK: phi\n; CHECK: mul nsw i32 %called, 7\n; CHECK: ret";
    let text = reduced(head).unwrap();
    let expected = "; RUN: opt -S -passes=mem2reg < %s | FileCheck %s\n; CHECK-LABEL: define {{.*}} @f(\n\
        ; CHECK: mul nsw i32 %called, 7\n\ndefine void @f(i32 %called) {\nentry:\n  %product = mul nuw i32 %called, 7\n  ret void\n}\n";
    assert_eq!(text, expected);
}

#[test]
fn a_counterexample_stays_one_whether_or_not_a_line_looks_for_it() {
    for command in ["irpad validate", "opt -S"] {
        let text = reduced(&format!("; RUN: {command} -passes=pre-isel-intrinsic-lowering %s")).unwrap();
        let instructions = text.lines().filter(|line| line.starts_with("  ")).count();
        assert!(text.contains("call <4 x i32> @llvm.experimental.vp.reverse") && instructions == 3, "{text}");
    }
}

#[test]
fn what_cannot_be_reduced_is_refused_with_the_reason() {
    for (head, reason) in [
        ("", "no RUN line"),
        ("; RUN: opt -S -passes=dce < %s | FileCheck %s\n; CHECK: ret", "no RUN line fails"),
        ("; RUN: llc < %s", "needs tool 'llc'"),
        ("; RUN: opt < %s\njunk", "valid IR"),
        ("; RUN: FileCheck %s < %s\n; CHECK-NOT: A {{remark}}", "comments"),
    ] {
        assert!(matches!(reduced(head), Err(Stop::Refused(cause)) if cause.contains(reason)), "{head}");
    }
}
