use irpad_interp::{RunOptions, Stop};

use crate::run;

fn stop(text: &str) -> String {
    run(text, "", RunOptions::new(1_000_000)).1.end.unwrap_err().to_string()
}

#[test]
fn each_limit_is_named() {
    let cases = [
        ("br label %again\nagain:\n  br label %again", "past the limit on steps"),
        ("call void @f()\n  ret void", "past the limit of 200000 nested calls"),
        ("alloca [4000000000 x i64]\n  ret void", "past the limit of 256 MiB of memory"),
        ("freeze [70000 x i8] poison\n  ret void", "past the limit of 65536 lanes in one value"),
        ("add i100000 1, 1\n  ret void", "past the limit of 65536 bits in an integer"),
        (
            "call void @f()\n  freeze <60000 x i8> poison\n  ret void",
            "past the limit of 8388608 lanes in unfinished calls",
        ),
    ];
    for (body, message) in cases {
        assert_eq!(stop(&format!("define void @f() {{\n  {body}\n}}")), message);
    }
}

#[test]
fn deep_types_are_refused() {
    let types: String = (0..5000).map(|level| format!("%t{} = type {{ %t{level} }}\n", level + 1)).collect();
    let text =
        format!("%t0 = type {{ i8 }}\n{types}define void @f() {{\n  alloca %t5000, align 1\n  ret void\n}}");
    assert_eq!(stop(&text), "past the limit of 100 levels in a type");
}

#[test]
fn what_is_not_supported_stops_a_run_only_when_it_is_reached() {
    let text = "@unused = global [4000000000 x i64] zeroinitializer\ndeclare void @fork()
        define void @f(i1 %c) {\n  br i1 %c, label %yes, label %no\nyes:\n  call void @fork()\n  ret void\nno:\n  ret void\n}";
    let end = |inputs| run(text, inputs, RunOptions::new(100)).1.end;
    assert_eq!(end("true"), Err(Stop::Unsupported("fork".into())));
    assert!(end("false").is_ok());
}
