use irpad_language::{FoldKind, Outline, folds, format, rename, renumber};

use crate::{apply, cursor, printed};

fn renamed(marked: &str, name: &str) -> Result<String, String> {
    let (text, offset) = cursor(marked);
    rename(&Outline::new(&text), offset, name).map(|renamed| apply(&text, &renamed.edits))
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
    assert_eq!(apply(text, &format(&Outline::new(text))), expected);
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
