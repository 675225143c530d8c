use irpad_filecheck::{Checks, Options, lint, run_lines};

const RUN: &str = "; RUN: opt %s | FileCheck %s \\\n; RUN:   --check-prefixes=CHECK,AVX2\n";

fn lints(text: &str) -> Vec<irpad_source::Diagnostic> {
    lint(text.as_bytes(), &run_lines(text.as_bytes()))
}

#[test]
fn slips_are_mended() {
    let cases = [
        ("; CHECK : a", "; CHECK: a"),
        ("; CHECK-NEXT a", "; CHECK-NEXT: a"),
        ("; CHECK; a", "; CHECK: a"),
        ("; CHECK-EMPTY", "; CHECK-EMPTY:"),
        ("; AVX2 %a = add", "; AVX2: %a = add"),
        ("; CHECK-LABLE: a", "; CHECK-LABEL: a"),
        ("// CHECK-next: a", "// CHECK-NEXT: a"),
        ("CHECKNOT: a", "CHECK-NOT: a"),
        ("; CHECK=LABEL: a", "; CHECK-LABEL: a"),
        ("; CHECK- DAG: a", "; CHECK-DAG: a"),
        ("; CHECK-COUNT3: a", "; CHECK-COUNT-3: a"),
        ("; CHECk: a", "; CHECK: a"),
        ("ret void ; CEHCK-SAME: a", "ret void ; CHECK-SAME: a"),
        (r"; CHECK: %{{\d+}}", "; CHECK: %{{[0-9]+}}"),
        (r"; CHECK: [[X:[^\s]+]]", "; CHECK: [[X:[^[:space:]]+]]"),
    ];
    for (slip, mended) in cases {
        let mut text = format!("{RUN}{slip}\r\n");
        let [lint] = &lints(&text)[..] else { panic!("{slip}: {:?}", lints(&text)) };
        let fix = lint.fix.as_ref().expect(slip);
        text.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(text, format!("{RUN}{mended}\r\n"));
    }
}

#[test]
fn prose_and_programs_are_left_alone() {
    let lines = [
        "; Check: that nothing changes",
        "; CHECK lines were generated",
        "; AVX2 has wider vectors",
        "; TODO: match [[X]] here",
        "; COM: CHECK-NEXT off for now",
        "check:",
        r#"; CHECK: c"\d" {{\\d}}"#,
        r"; CHECK{LITERAL}: {{\d}}",
    ];
    for line in lines {
        assert_eq!(lints(&format!("{RUN}{line}\n")), [], "{line}");
    }
}

#[test]
fn an_unused_prefix_is_reported_once() {
    let directives = "; AVX512-LABEL: f\n; AVX512: a\n";
    let [lint] = &lints(&format!("{RUN}{directives}"))[..] else { panic!("not one lint") };
    assert_eq!(lint.message, "no RUN line uses the prefix `AVX512`, so its 2 directives are never checked");
    assert_eq!(lints(&format!("; RUN: FileCheck %s --check-prefix=%{{isa}}\n{directives}")), []);
}

#[test]
fn checks_that_need_no_transformation_are_noticed() {
    let checks = Checks::parse("checks", b"CHECK: sdiv\n".into(), Options::default());
    assert!(checks.lint_untransformed(b"call @llvm.vp.sdiv").is_some());
    assert!(checks.lint_untransformed(b"call @llvm.vp.udiv").is_none());
}

#[test]
fn a_cpp_attribute_is_no_variable() {
    let lints = |text: &str| irpad_filecheck::lint(text.as_bytes(), &[""; 0]);
    let [lint] = &lints("CHECK: [[gnu::cold]] void f()")[..] else { panic!("not one lint") };
    let fix = lint.fix.as_ref().unwrap();
    assert_eq!((fix.span.range(), &*fix.replacement), (7..9, r"{{\[\[}}"));
    assert_eq!(lints("CHECK: [[REG::[a-z]+]] [[x:.*]] [[NS::a]]"), []);
}

#[test]
fn a_not_after_dags_is_told_what_it_does_not_see() {
    let lints = |not: &str| {
        let text = format!("CHECK-DAG: gamma\nCHECK-DAG: alpha\nCHECK-NOT: {not}\nCHECK: ret\n");
        irpad_filecheck::Checks::parse("checks", text.into(), Default::default())
            .report(b"first\nalpha\nbeta\ngamma\nret\n")
            .lints
    };
    assert!(lints("beta")[0].message.contains("line 3 of the input"));
    assert!(lints("first").is_empty() && lints("amm").is_empty());
}
