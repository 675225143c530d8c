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

/// Steps stand for time here: reading or copying all of the block in each round would take a hundred times as many.
#[test]
fn the_library_pays_only_for_the_bytes_that_matter() {
    let calls = [
        "call i64 @strtol(ptr %at, ptr null, i32 10)",
        "call double @strtod(ptr %at, ptr null)",
        "call i32 (ptr, ptr, ...) @sscanf(ptr %at, ptr @skip)",
        "call i32 @strcmp(ptr %at, ptr @skip)",
        "call i32 @memcmp(ptr %text, ptr %odd, i64 100000)",
        "call ptr @strchr(ptr %at, i32 44)",
        "call ptr @strstr(ptr %at, ptr @comma)",
        "call i64 @strcspn(ptr %at, ptr @comma)",
        "call ptr @strtok(ptr %at, ptr @comma)",
    ];
    for call in calls {
        let (result, rest) = call["call ".len()..].split_once(' ').unwrap();
        let name = &rest[rest.find('@').unwrap()..].split('(').next().unwrap();
        let text = format!(
            r#"target datalayout = "p:32:32"
            @skip = constant [4 x i8] c"%*d\00"
            @comma = constant [2 x i8] c",\00"
            declare ptr @realloc(ptr, i64)
            declare {result} {name}(...)
            define void @f() {{
            entry:
              br label %grow
            grow:
              %size = phi i64 [ 0, %entry ], [ %more, %grow ]
              %old = phi ptr [ null, %entry ], [ %text, %grow ]
              %more = add i64 %size, 2
              %room = add i64 %more, 1
              %text = call ptr @realloc(ptr %old, i64 %room)
              %end = getelementptr i8, ptr %text, i64 %size
              store [3 x i8] c"7,\00", ptr %end, align 1
              %full = icmp eq i64 %more, 200000
              br i1 %full, label %read, label %grow
            read:
              %index = phi i64 [ 0, %grow ], [ %next, %read ]
              %at = getelementptr i8, ptr %text, i64 %index
              %odd = getelementptr i8, ptr %text, i64 1
              %unused = {call}
              %next = add i64 %index, 10
              %done = icmp eq i64 %next, 200000
              br i1 %done, label %exit, label %read
            exit:
              ret void
            }}"#
        );
        assert_eq!(run(&text, "", RunOptions::new(3_000_000)).1.end.map(drop), Ok(()), "{call}");
    }
}

#[test]
fn realloc_keeps_stored_pointers_and_ends_the_old_block() {
    let text = "declare ptr @realloc(ptr, i64)
        define i8 @f(ptr %p, i1 %stale) {
          %small = call ptr @realloc(ptr null, i64 8)
          store ptr %p, ptr %small
          %middle = call ptr @realloc(ptr %small, i64 800)
          %large = call ptr @realloc(ptr %middle, i64 808)
          %from = select i1 %stale, ptr %middle, ptr %large
          %q = load ptr, ptr %from
          %v = load i8, ptr %q
          ret i8 %v
        }";
    let end = |inputs| run(text, inputs, RunOptions::new(1000)).1.end;
    assert_eq!(end("p = i8 [42]; stale = 0"), Ok(irpad_interp::Datum::Int(irpad_ir::Int::new(8, 42))));
    assert_eq!(end("stale = 1"), Err(Stop::Undefined("read of 8 bytes in memory that was freed".into())));
}
