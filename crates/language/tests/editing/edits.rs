use irpad_language::{Outline, folds, format, rename, renumber};
use irpad_protocol::editing::FoldKind;

use crate::{apply, cursor, printed};

fn renamed(marked: &str, name: &str) -> Result<String, String> {
    let (text, offset) = cursor(marked);
    rename(&Outline::new(&text), offset, name, &[]).map(|renamed| apply(&text, &renamed.edits))
}

const TWO_FUNCTIONS: &str = "\
; CHECK-LABEL: @g(
; CHECK: ret i32 %x
; CHECK-LABEL: @f(
; CHECK: entry:
; CHECK: add i32 %x, %x1 {{%x}} [[V:%x]]
define i32 @f(i32 %x) {
entry:
  ; %x in prose
  %x1 = add i32 %x, %\"x\"
  ret i32 %x1
}
define i32 @g(i32 %x) {
  %r = call i32 @f(i32 %x)
  ret i32 %x
}
";

fn in_two_functions(marked: &str, name: &str) -> Result<String, String> {
    renamed(&TWO_FUNCTIONS.replacen(&marked.replace('‸', ""), marked, 1), name)
}

#[test]
fn a_local_is_renamed_in_its_function_and_that_functions_checks() {
    let expected = TWO_FUNCTIONS
        .replace("i32 %x, %x1", "i32 %y, %x1")
        .replace("define i32 @f(i32 %x)", "define i32 @f(i32 %y)")
        .replace("%x, %\"x\"", "%y, %y");
    assert_eq!(in_two_functions("@f(i32 %‸x", "%y"), Ok(expected));
    assert_eq!(in_two_functions("\nen‸try", "a b"), Ok(TWO_FUNCTIONS.replace("entry:", "\"a b\":")));
    assert_eq!(in_two_functions("call i32 @‸f", "1st"), Ok(TWO_FUNCTIONS.replace("@f", "@\"1st\"")));
}

#[test]
fn a_refusal_names_its_cause() {
    let refusal = |marked, name| in_two_functions(marked, name).unwrap_err();
    assert_eq!(refusal("%x‸1 =", "entry"), "%entry is already in use, on line 7.");
    assert_eq!(refusal("i32 @‸g", "\"\\66\""), "@f is already in use, on line 6.");
    assert!(refusal("%x‸1 =", "7").starts_with("A number is not a name"));
    assert!(refusal("%x‸1 =", "%").starts_with("Type a name"));
    assert!(refusal("i32 @‸g", "llvm.g").contains("intrinsics"));
    assert!(refusal("= a‸dd", "y").starts_with("Put the cursor on"));
    assert!(in_two_functions("%x‸1 =", "r").is_ok());
}

#[test]
fn renaming_keeps_what_is_only_implied() {
    let text = "define i32 @f(i32 %‸0) {\n  br label %2\n2:\n  %3 = phi i32 [ %0, %1 ]\n  ret i32 %3\n}";
    let expected = "define i32 @f(i32 %n) {\n  br label %2\n2:\n  %3 = phi i32 [ %n, %0 ]\n  ret i32 %3\n}";
    assert_eq!(renamed(text, "n").unwrap(), expected);
    assert_eq!(
        renamed("$v = comdat any\n@‸v = global i8 0, comdat", "w").unwrap(),
        "$v = comdat any\n@w = global i8 0, comdat($v)"
    );
}

#[test]
fn renumbering_mends_an_inserted_line() {
    let text = "%0 = type { i8 }
@address = global ptr blockaddress(@f, %2)
define i32 @f(i32) {
  %2 = add i32 %0, 1
  %2 = mul i32 %2, %2
  call i32 @f(i32 %2)
  br label %2
2:
  %9 = phi i32 [ %3, %1 ]
  %8 = alloca %0
  ret i32 %9
}";
    let expected = "%0 = type { i8 }
@address = global ptr blockaddress(@f, %5)
define i32 @f(i32) {
  %2 = add i32 %0, 1
  %3 = mul i32 %2, %2
  call i32 @f(i32 %3)
  br label %5
5:
  %6 = phi i32 [ %4, %1 ]
  %7 = alloca %0
  ret i32 %6
}";
    assert_eq!(apply(text, &renumber(&Outline::new(text))), expected);
    assert_eq!(printed(expected).err(), None);
}

#[test]
fn formatting_changes_only_blanks() {
    let text = " define  i32 @f ( i32 %a ,<2 x i8>%v ){ \r
   ; CHECK:   as it was  \r
\tentry:   ; a note\r
%x=phi i32[0,%entry],[ 1 , %b ] /* kept */ ,!a !{ }\r
switch i32 %x,label %b[\r
i32 0 , label %b\r
]\r
  }\r
//--- other.c\r
int  main( ) ;";
    let expected = "define i32 @f(i32 %a, <2 x i8> %v) {\r
   ; CHECK:   as it was  \r
entry:    ; a note\r
  %x = phi i32 [ 0, %entry ], [ 1, %b ] /* kept */ , !a !{}\r
  switch i32 %x, label %b [\r
    i32 0, label %b\r
  ]\r
}\r
//--- other.c\r
int  main( ) ;";
    assert_eq!(apply(text, &format(text).unwrap()), expected);
}

#[test]
fn formatting_touches_only_ir() {
    let (untidy, tidy) = ("define void @f( ) {\n    ret   void\n}\n", "define void @f() {\n  ret void\n}\n");
    let mir = "# RUN: llc -run-pass=none %s\n--- |\n  define void @f() {\n    ret void\n  }\n...\n";
    let c = format!("/* RUN: clang %s */\nconst char *ir = R\"(\n{untidy})\";\n");
    for text in [mir, &mir.replace("# ", "; "), &c, "; RUN: spirv-as %s\n%1  = OpTypeVoid\n"] {
        assert!(format(text).unwrap_err().starts_with("Only LLVM IR"), "{text}");
    }
    let split = |ir: &str| {
        let runs = "; RUN: split-file %s %t\n; RUN: opt -S %t/a.ll | diff - %t/expected\n";
        format!("{runs};--- a.mir\n{mir};--- a.c\nchar c = '\"';\n;--- a.ll\n{ir};--- expected\n{untidy}")
    };
    assert_eq!(apply(&split(untidy), &format(&split(untidy)).unwrap()), split(tidy));
}

#[test]
fn formatting_leaves_the_blanks_that_a_test_can_see() {
    let ir = "define void @f( ) {\n    ret   void\n}\n";
    for command in
        ["not llvm-as %s 2>&1 | FileCheck %s", "sed 's/( )/()/' %s | opt", "FileCheck %s --input-file %s"]
    {
        assert!(format(&format!("; RUN: {command}\n{ir}")).unwrap_err().contains("spacing"), "{command}");
    }
    assert!(!format(&format!("; RUN: llc %s -o - 2>&1 | FileCheck %s\n{ir}")).unwrap().is_empty());
    for text in ["module asm \"\n@a  =  b\n\"\n?\n", "@s = constant [8 x i8] c\"CHECK: a\",align 1\n"] {
        assert_eq!(apply(text, &format(text).unwrap()), text);
    }
}

#[test]
fn checks_that_did_not_run_go_with_the_function_that_they_name_or_touch() {
    let [f, g] = ["f", "g"].map(|name| format!("define i8 @{name}(i8 %{name}) {{\n  ret i8 %{name}\n}}\n"));
    for layout in [
        "; CHECK-LABEL: f:\n; CHECK: %f\n\n; CHECK-LABEL: {{^}}_g:\n; CHECK: %g\n<f><g>",
        "<f><g>; CHECK: define {{.*}}@f(\n; CHECK: %f\n; CHECK: for function 'g'\n; CHECK: %g\n",
        "<f>; CHECK: %f\n\n<g>; CHECK: %g\n",
        "<f>\n; CHECK: %f\n\n<g>\n; CHECK: %g\n",
        "; CHECK: %f\n<f>\n; CHECK: %g\n<g>",
        "; CHECK-LABEL: @f(\n<f>; CHECK: %f\n; CHECK-LABEL: @g(\n<g>; CHECK: %g\n",
    ] {
        let text = layout.replace("<f>", &f).replace("<g>", &g);
        let same_names = text.replace("%g", "%f");
        assert_eq!(renamed(&same_names.replace("@g(i8 %", "@g(i8 %‸"), "g"), Ok(text));
    }
}

#[test]
fn a_label_within_a_function_may_only_seem_to_name_another() {
    for label in ["@f", "f:"] {
        let text = format!(
            "define void @f() {{\n  ret void\n}}\ndefine i8 @f2(i8 %‸x) {{\n; CHECK-LABEL: {label}\n; CHECK: ret i8 %x\n\
             f:\n  ret i8 %x\n}}\n"
        );
        assert_eq!(renamed(&text, "y"), Ok(text.replace('‸', "").replace("%x", "%y")));
    }
}

#[test]
fn functions_blocks_and_runs_of_directives_fold() {
    let text =
        "; RUN: a\n; RUN: b\n; CHECK: c\ndefine void @f() {\n; CHECK: d\n;\n; CHECK: e\nb:\n  ret void\n}";
    let found: Vec<_> =
        folds(&Outline::new(text)).iter().map(|fold| (fold.kind, &text[fold.span.range()])).collect();
    assert_eq!(
        found,
        [
            (FoldKind::Directives, "\n; RUN: b"),
            (FoldKind::Function, "\n; CHECK: d\n;\n; CHECK: e\nb:\n  ret void\n"),
            (FoldKind::Directives, "\n;\n; CHECK: e"),
            (FoldKind::Block, "\n  ret void"),
        ]
    );
}
