//! How `opt` takes its input. What it makes of it is in the file tests.

use crate::Desk;

const IR: &str = "; é\ndefine void @f() {\n  ret void\n}\n";

#[test]
fn a_bom_crlf_and_utf16_give_the_clean_result() {
    let windows = format!("\u{feff}{}", IR.replace('\n', "\r\n"));
    let desk = Desk::with(&[("clean.ll", IR), ("bom.ll", &windows)]);
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(desk.path("utf16.ll"), utf16).unwrap();
    let [clean, bom, utf16] =
        ["clean", "bom", "utf16"].map(|name| desk.run(&format!("irpad opt -S < {name}.ll")).stdout);
    assert!(clean.contains("define void @f()"));
    assert_eq!([&bom, &utf16], [&clean; 2]);
}

#[test]
fn bytes_that_are_not_utf8_pass_through() {
    let desk = Desk::with(&[]);
    std::fs::write(desk.path("a.ll"), b"@s = global [1 x i8] c\"\xe9\"").unwrap();
    assert!(desk.run("irpad opt -S a.ll").stdout.contains(r#"c"\E9""#));
}

#[test]
fn an_error_leaves_the_output_file_alone() {
    let desk = Desk::with(&[("a.ll", "define oops"), ("out.ll", "precious")]);
    assert_eq!(desk.run("irpad opt -S a.ll -o out.ll").status, 1);
    assert_eq!(desk.read("out.ll"), "precious");
}
