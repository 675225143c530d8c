//! What the parser says about bad text.

use expect_test::{Expect, expect};
use irpad_ir::intrinsics::Catalog;
use irpad_source::{Diagnostic, LineIndex};
use irpad_syntax::{ParseOptions, parse, print};

fn diagnostics(text: &[u8]) -> Vec<Diagnostic> {
    parse(text, &ParseOptions::new("", &Catalog::default())).diagnostics
}

/// Compares messages and places, without the source lines.
fn check(text: impl AsRef<[u8]>, expected: Expect) {
    let index = LineIndex::new(text.as_ref());
    let rendered: String = diagnostics(text.as_ref()).iter().map(|error| error.render("", &index)).collect();
    let said = rendered.lines().filter(|line| line.starts_with(':') || line.starts_with("note:"));
    expected.assert_eq(&said.map(|line| format!("{line}\n")).collect::<String>());
}

fn printed(text: &[u8]) -> String {
    let parsed = parse(text, &ParseOptions::new("", &Catalog::default()));
    assert_eq!(parsed.diagnostics, []);
    print(&parsed.module)
}

#[test]
fn independent_errors_are_all_reported_and_their_consequences_are_not() {
    check(
        "%pair = type { i32, flaot }
         @g = global %pair zeroinitializer
         declare i32 @h(i32 %a i32 %b)
         define i32 @f(i32 %x, ptr %p) {
           %a = laod i32, ptr %p
           %b = add i64 %x, 1
           %c = call i32 @h(i32 %a, i32 %b)
           store i32 %c, ptr @g
           br label %exti
         exit:
           ret i32 %cc
         }",
        expect![[r#"
            :1:21: error: expected type
            note: did you mean 'float'?
            :3:32: error: expected ')' at end of argument list
            :5:17: error: expected instruction opcode
            note: did you mean 'load'?
            :6:25: error: '%x' defined with type 'i32' but expected 'i64'
            :4:24: note: '%x' is defined here
            :11:20: error: use of undefined value '%cc'
            note: did you mean '%c'?
            :9:21: error: use of undefined value '%exti'
            note: did you mean '%exit'?
        "#]],
    );
}

#[test]
fn a_block_or_a_function_that_is_not_closed() {
    check(
        "define void @f() {
         first:
           %a = add i8 1, 1
         second:
           ret void
         define void @g() {
           ret i8 0
         }",
        expect![[r#"
            :4:10: error: expected instruction opcode
            :2:10: note: the block that starts here does not end with a terminator, such as 'br' or 'ret'
            :6:10: error: expected instruction opcode
            note: the function before this lacks its closing '}'
            :7:16: error: value doesn't match function result type 'void'
            :6:22: note: the function is defined here
        "#]],
    );
}

#[test]
fn a_use_ahead_of_the_definition_is_shown_with_it() {
    check(
        "define i8 @f() {\nret i8 %late\nb:\n%late = add i16 1, 1\nunreachable\n}",
        expect![[r#"
        :4:1: error: instruction forward referenced with type 'i8'
        :2:8: note: this use needs 'i8', not 'i16'
    "#]],
    );
}

#[test]
fn misspelt_names_get_a_suggestion() {
    check(
        "%node = type { ptr }
         @count = global %nod zeroinitializer
         @p = global ptr @cuont
         define i8 @f(i8 %value) {
           %a = call i8 @llvm.ctpip.i8(i8 %vaule)
           %b = zext i8 %a to float
           ret i8 %a
         }
         attributes #0 = { nounwnd }
         !0 = !DILocation(line: 1, scpoe: !1)",
        expect![[r#"
            :2:31: error: invalid type for null constant
            :6:22: error: invalid cast opcode for cast from 'i8' to 'float'
            note: 'uitofp' or 'sitofp' would do
            :5:43: error: use of undefined value '%vaule'
            note: did you mean '%value'?
            :9:28: error: unterminated attribute group
            note: did you mean 'nounwind'?
            :10:36: error: invalid field 'scpoe'
            note: did you mean 'scope'?
            :2:26: error: use of undefined type named 'nod'
            note: did you mean '%node'?
            :5:25: error: unknown intrinsic 'llvm.ctpip.i8'
            note: did you mean 'llvm.ctpop'?
            :3:26: error: use of undefined value '@cuont'
        "#]],
    );
}

#[test]
fn retired_forms_name_their_replacements() {
    check(
        "@g = global i64 mul (i64 2, i64 3)
         declare void @by_value(%struct.S* byval)
         %struct.S = type { x86_mmx }
         define i32 @f(i32* %p) {
           %v = load i32* %p
           ret i32 %v
         }
         !0 = metadata !{i32 1}
         !1 = distinct !DISubprogram(variables: !0)",
        expect![[r#"
            :1:17: error: mul constexprs are no longer supported
            note: LLVM 15 to 21 removed most constant expressions: compute the value with an instruction of the same name
            :2:49: error: expected '('
            :2:44: note: since LLVM 12 this attribute names the type that is pointed to, as in byval(%struct.S)
            :3:29: error: expected type
            note: LLVM 20 removed the x86_mmx type: write <1 x i64>
            :5:27: error: expected comma after load's type
            note: since LLVM 3.7 the type that is pointed to comes first, as in 'i32, ptr %p'
            :8:15: error: unexpected type in metadata definition
            note: since LLVM 3.6 metadata has no type: drop each 'metadata' from its definition
            :9:38: error: invalid field 'variables'
            note: LLVM 7 renamed this field to 'retainedNodes:'
        "#]],
    );
}

#[test]
fn foreign_text_gets_one_message_with_the_cause() {
    check(
        "```llvm\ndeclare void @f()\n```\n",
        expect![[r#"
        :1:1: error: expected top-level entity; this is a Markdown code fence, not IR: remove the line
    "#]],
    );
    check(
        "define void @f() {\n-  ret void\n+  unreachable\n}\n",
        expect![[r#"
        :2:1: error: expected instruction opcode; this line has a diff marker: paste the file itself, without the '+' and '-' column
    "#]],
    );
    check(
        "#include <stdio.h>\nint main() {}\n",
        expect![[r#"
        :1:1: error: expected top-level entity; this looks like C or C++ source, not LLVM IR: compile it with clang -S -emit-llvm, and use the result
    "#]],
    );
    check(
        "int f(int x) { return x; }\n",
        expect![[r#"
        :1:1: error: expected top-level entity; this looks like C or C++ source, not LLVM IR: compile it with clang -S -emit-llvm, and use the result
    "#]],
    );
    check(
        b"BC\xc0\xde5\x14\0\0",
        expect![[r#"
        :1:1: error: this is LLVM bitcode, and irpad reads text: convert it with llvm-dis, or give clang -S -emit-llvm
    "#]],
    );
    check(
        "@s = constant [1 x i8] c“a”\n",
        expect![[r#"
        :1:25: error: a curly quote (U+201C) is not valid in IR: write '"' in its place
        note: the text has 1 more of such characters
    "#]],
    );
    check(
        "@s = constant [1 x i8] c\"a\n",
        expect![[r#"
        :1:25: error: end of file in string constant
    "#]],
    );
}

#[test]
fn one_fix_mends_every_look_alike_outside_strings_and_comments() {
    let text = "define void @f() { ; “x”\n\u{a0}\u{a0}%a = add i8 1,\u{a0}−1 ; −\n\u{a0}ret void\n}";
    let [Diagnostic { fix: Some(fix), .. }] = &diagnostics(text.as_bytes())[..] else { panic!() };
    let mut mended = text.to_owned();
    mended.replace_range(fix.span.range(), &fix.replacement);
    assert_eq!(mended, "define void @f() { ; “x”\n  %a = add i8 1, -1 ; −\n ret void\n}");
}

#[test]
fn terminal_colours_are_named_and_one_fix_removes_them_all() {
    let text = "@g = \x1b[0;1;32mglobal\x1b[m\x1b[K i8 \x1b[35m1\x1b[0m\n";
    let [Diagnostic { message, fix: Some(fix), .. }] = &diagnostics(text.as_bytes())[..] else { panic!() };
    assert!(message.starts_with("a terminal colour code (ESC)"), "{message}");
    let mut mended = text.to_owned();
    mended.replace_range(fix.span.range(), &fix.replacement);
    assert_eq!(mended, "@g = global i8 1\n");
}

#[test]
fn a_vector_type_is_read_alike_the_second_time() {
    let globals = "@a = external global <2 x i8>\n@b = external global <2 x i8>*\n\
                   @c = external global <2 x /* > */ i8>\n@d = external global <2 x /* > */ i16>\n";
    expect![[r#"

        @a = external global <2 x i8>
        @b = external global ptr
        @c = external global <2 x i8>
        @d = external global <2 x i16>
    "#]]
    .assert_eq(&printed(globals.as_bytes()));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "@s = constant [3 x i8] c\"a\nb\"\n\ndefine void @f() { ; note\nentry:\n  ret void\n}\n";
    for saved in [
        clean.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace("  ", "\t").into_bytes(),
        clean.replace("  ", "").trim_end().into(),
        [b"; caf\xe9\n", clean.as_bytes()].concat(),
    ] {
        assert_eq!(printed(&saved), printed(clean.as_bytes()));
    }
    assert_eq!(printed(b"@s = constant [1 x i8] c\"\xe9\""), "\n@s = constant [1 x i8] c\"\\E9\"\n");
}

#[test]
fn limits_are_named() {
    check(
        format!("@g = external global {}", "[1 x ".repeat(100_000)),
        expect![[r#"
        :1:1302: error: nested more deeply than the limit of 256 levels
    "#]],
    );
    check(
        format!("!0 = {}", "!{".repeat(100_000)),
        expect![[r#"
        :1:521: error: nested more deeply than the limit of 256 levels
    "#]],
    );
    check(
        format!("@g = global i8 {}", "9".repeat(100_001)),
        expect![[r#"
        :1:16: error: an integer is longer than the limit of 100000 digits
    "#]],
    );
    let doubling = (0..40).map(|n| format!("%t{} = type [1 x {{ %t{n}, %t{n} }}]\n", n + 1));
    check(
        format!("%t0 = type i8\n{}", doubling.collect::<String>()),
        expect![[r#"
        :8:1: error: the type aliases in this one exceed the limit of 2048 bytes
    "#]],
    );
    assert_eq!(diagnostics("@g = nonsense\n".repeat(1000).as_bytes()).len(), 101);
}

#[test]
fn a_null_count_a_repeated_field_and_a_block_after_use_list_orders_are_refused() {
    check(
        "!0 = !DISubrange(count: null)
         !1 = !GenericDINode(tag: 3, operands: {}, operands: {})
         define void @f(i8 %a) {
           %b = add i8 %a, %a
           ret void
           uselistorder i8 %a, {1, 0}
         late:
           ret void
         }",
        expect![[r#"
            :1:25: error: 'count' cannot be null
            :2:52: error: field 'operands' cannot be specified more than once
            :7:10: error: expected uselistorder directive
        "#]],
    );
}

/// The mark `^` stands where LLVM 22 reports the error.
#[test]
fn flags_repeat_and_change_places_only_where_llvm_lets_them() {
    let instructions = [
        "add nsw nuw i8 1, 2",
        "add nsw nuw ^nsw i8 1, 2",
        "shl nuw ^nuw i8 1, 2",
        "or disjoint ^disjoint i8 1, 2",
        "udiv exact ^exact i8 1, 2",
        "trunc nuw nsw ^nuw i8 1 to i1",
        "zext nneg ^nneg i8 1 to i16",
        "uitofp nneg ^nneg i8 1 to float",
        "icmp samesign ^samesign eq i8 1, 2",
        "fadd nnan fast nnan float 1.0, 2.0",
        "getelementptr nuw inbounds nuw nusw i8, ptr null, i8 1",
        "alloca inalloca swifterror ptr",
        "alloca swifterror ^inalloca ptr",
        "load volatile ^volatile i8, ptr null",
        "store atomic volatile ^volatile i8 1, ptr null release, align 1",
        "atomicrmw volatile ^volatile add ptr null, i8 1 acquire",
        "cmpxchg weak volatile ptr null, i8 1, i8 2 acquire acquire",
        "cmpxchg volatile ^weak ptr null, i8 1, i8 2 acquire acquire",
        "freeze i8 sub nuw nsw nuw (i8 1, i8 2)",
        "freeze i8 sub nuw ^nuw (i8 1, i8 2)",
        "freeze i8 sub nsw ^nsw (i8 1, i8 2)",
        "freeze ptr getelementptr nuw nuw (i8, ptr null, i8 1)",
    ];
    for instruction in instructions {
        let marked = format!("define void @f() {{\n  {instruction}\n  ret void\n}}");
        let errors = diagnostics(marked.replace('^', "").as_bytes());
        assert_eq!(errors.first().map(|error| error.span.start as usize), marked.find('^'), "{instruction}");
    }
}
