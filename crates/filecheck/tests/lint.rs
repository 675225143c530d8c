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
