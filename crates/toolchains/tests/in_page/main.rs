//! LLVM in the page, with the real package. The expected texts are those of `opt` 22 and `clang` 22.

mod beside_opt;
mod node;

use irpad_protocol::jobs::{Content, Finished, Job};
use irpad_toolchains::in_page::{self, Exactness, Outcome};
use irpad_tools::{IrSettings, stand_in};
use node::text;

const HEADER: &str = "; ModuleID = '<stdin>'\nsource_filename = \"<stdin>\"\n";
const ADD_ZERO: &str = "define i32 @f(i32 %x) {\n  %a = add i32 %x, 0\n  ret i32 %a\n}\n";
const IDENTITY: &str = "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n";

fn command(line: &str, stdin: &str) -> Job {
    let argv = line.split(' ').map(String::from).collect();
    Job { argv, folder: "/tests".into(), stdin: Content::Text(stdin.into()), ..Job::default() }
}

#[track_caller]
fn done(command: &Job) -> (Finished, Option<String>) {
    match node::run(command) {
        Outcome::Done { finished, estimate } => (finished, estimate),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn exact(line: &str, stdin: &str) -> Finished {
    let (finished, estimate) = done(&command(line, stdin));
    assert_eq!(estimate, None, "{finished:?}");
    finished
}

/// The jobs that a command takes.
fn jobs(command: &Job) -> Vec<Job> {
    let mut jobs = Vec::new();
    in_page::run(command, &IrSettings::default(), &mut |job| Some(node::run_job(jobs.push_mut(job))));
    jobs
}

#[test]
fn the_detour_leaves_no_trace_in_the_module() {
    let globals = "@0 = internal global i32 0\n\ndeclare void @unused()\n\n";
    let linkonce = |function: &str| function.replace("define", "define linkonce_odr");
    let result = exact("opt -S -passes=instcombine", &format!("{globals}{}", linkonce(ADD_ZERO)));
    assert_eq!(text(&result.stdout), format!("{HEADER}\n{globals}{}", linkonce(IDENTITY)));
    assert_eq!((result.status, text(&result.stderr), result.files), (Some(0), String::new(), vec![]));
}

#[test]
fn a_triple_brings_its_layout_and_a_written_layout_stays() {
    let output = text(&exact("opt -S -passes=sroa -mtriple=x86_64-apple-macosx10.14.0", IDENTITY).stdout);
    assert!(output.contains("-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-apple-macosx10.14.0\"\n"));

    let module = "target datalayout = \"e-i64:64\"\ndefine i64 @f() {\n  \
                  ret i64 ptrtoint (ptr getelementptr ({i8, i128}, ptr null, i32 0, i32 1) to i64)\n}";
    let output = text(&exact("opt -S -passes=instcombine", module).stdout);
    assert!(
        output.contains("target datalayout = \"e-i64:64\"\n") && output.contains("ret i64 8"),
        "{output}"
    );
}

#[test]
fn a_module_without_a_triple_has_the_generic_costs() {
    let module = "define i128 @f(i128 %x) {\n  %a = udiv i128 %x, %x\n  ret i128 %a\n}\n";
    let costs =
        |flags| text(&exact(&format!("opt -disable-output -p print<cost-model>{flags}"), module).stderr);
    assert!(costs("").contains("cost of 4 for instruction:   %a"), "{}", costs(""));
    assert_ne!(costs(" -mtriple=wasm32"), costs(""));
}

#[test]
fn what_may_differ_is_an_estimate_that_names_the_cause() {
    let with = |declaration: &str| format!("{declaration}\n{IDENTITY}");
    for (flags, module, cause) in [
        ("-passes=simplifycfg -mtriple=aarch64", with(""), "costs of aarch64"),
        ("-passes=instcombine -mtriple=amdgcn", with(""), "amdgcn"),
        ("-passes=instcombine -mtriple=x86_64", with("declare void @llvm.x86.sse2.pause()"), "sse2.pause"),
        ("-passes=instcombine -mtriple=riscv64", with("declare i32 @puts(ptr)"), "library functions"),
        ("-passes=instcombine", with("declare float @expf(float)"), "expf"),
        ("-passes=instcombine -debug-only=instcombine", with(""), "assertions"),
        ("-passes=instcombine -riscv-v-vector-bits-min 128", with(""), "lacks -riscv-v-vector-bits-min"),
        ("-passes=instcombine -mtriple=x86_64 -mattr=+avx", with(""), "-mattr"),
        ("-passes=instcombine -use-constant-int-for-fixed-length-splat", with(""), "-use-constant-int"),
        ("-passes=instcombine -print-changed=diff", with(""), "-print-changed=diff"),
        ("-p instcombine -mtriple=x86_64-apple-macosx", with("declare float @__sinpif(float)"), "library"),
        ("-passes=tsan", with(""), "'tsan'"),
        ("-loop-reduce", with(""), "legacy"),
    ] {
        let (finished, estimate) = done(&command(&format!("opt -S {flags}"), &module));
        assert!(estimate.as_ref().is_some_and(|it| it.contains(cause)), "{flags}: {estimate:?}");
        assert!(text(&finished.stdout).contains("ret i32 %x"), "{flags}");
    }
}

#[test]
fn what_cannot_run_says_why_and_the_next_job_runs() {
    for (flags, cause) in [
        ("-passes=instcombin", "has no pass 'instcombin'"),
        ("-passes=gvn<nonsense>", "invalid GVN pass parameter"),
        ("-passes=trigger-crash-module", "stopped"),
        ("-passes=gvn absent.ll", "finds no file 'absent.ll'"),
    ] {
        let outcome = node::run(&command(&format!("opt {flags}"), IDENTITY));
        assert!(matches!(&outcome, Outcome::Cannot(reason) if reason.contains(cause)), "{outcome:?}");
    }
    let outcome = node::run(&command("opt -p gvn", "module asm \"nop\""));
    assert!(matches!(&outcome, Outcome::Cannot(reason) if reason.contains("module asm")), "{outcome:?}");
    assert_eq!(
        exact("opt -O2 -disable-output", IDENTITY),
        Finished { status: Some(0), ..Finished::default() }
    );
}

#[test]
fn errors_are_at_the_users_lines() {
    let result = exact("opt -S -p gvn", "; one\n\ndefine void @f() { ; two\n    ret   i32 %y ; three\n}\n");
    let message = "opt: <stdin>:4:11: error: value doesn't match function result type 'void'\n    \
                   ret   i32 %y ; three\n          ^\n";
    assert_eq!((result.status, text(&result.stderr).as_str()), (Some(1), message));

    let result = exact("opt -S -p gvn", "define void @f() {\n  %a = add i8 %a, 1\n  ret void\n}\n");
    let message = "Only PHI nodes may reference their own value!\n  %a = add i8 %a, 1\n\
                   opt: -: error: input module is broken!\n";
    assert_eq!((result.status, text(&result.stderr).as_str()), (Some(1), message));
}

#[test]
fn a_refusal_that_opt_may_not_share_is_never_exact() {
    let broken = "define void @f() {\n  %a = add i8 %a, 1\n  ret void\n}\n";
    assert!(matches!(node::run(&command("opt -S -disable-verify", broken)), Outcome::Cannot(_)));
    let incomplete = "define void @f() {\n  call void @g()\n  ret void\n}\n";
    assert!(done(&command("opt -S -allow-incomplete-ir", incomplete)).1.is_some());
}

#[test]
fn an_empty_module_is_printed() {
    assert_eq!(text(&done(&command("opt -S -O1", "; nothing")).0.stdout), HEADER);
}

#[test]
fn editing_a_directive_changes_no_job() {
    let commented =
        format!("; RUN: opt\r\n\r\n{}; CHECK: ret", ADD_ZERO.replace('\n', " ; CHECK: x\r\n; y\r\n"));
    let opt = "opt -S -passes=instcombine";
    assert_eq!(jobs(&command(opt, &commented)), jobs(&command(opt, ADD_ZERO)));
    let clang = |check| command("clang -S -emit-llvm -x c - -o -", &format!("// CHECK: {check}\nint a;\n"));
    assert_eq!(jobs(&clang("@a")), jobs(&clang("@b")));
    assert_eq!(
        in_page::run(&command(opt, ADD_ZERO), &IrSettings::default(), &mut |_| None),
        Outcome::Waiting
    );
}

#[test]
fn output_goes_to_the_named_file_as_a_stand_in_without_dash_s() {
    let mut job = command("opt -passes=instcombine -instcombine-max-num-phis 9 a.ll -o Output/a.bc", "");
    job.files.push(("/tests/a.ll".into(), Content::Text(ADD_ZERO.into())));
    let module = format!("{}\n{IDENTITY}", HEADER.replace("<stdin>", "a.ll"));
    let expected = ("/tests/Output/a.bc".into(), Content::new(&stand_in::of_text(module.as_bytes())));
    assert_eq!(
        done(&job),
        (Finished { status: Some(0), files: vec![expected], ..Finished::default() }, None)
    );
}

#[test]
fn dumps_are_kept_apart_from_the_output() {
    let result = exact("opt -S -passes=instcombine -print-changed=quiet", ADD_ZERO);
    assert_eq!(text(&result.stderr), format!("*** IR Dump After InstCombinePass on f ***\n{IDENTITY}"));
    assert_eq!(text(&result.stdout), format!("{HEADER}\n{IDENTITY}"));
}

#[test]
fn clang_is_exact_where_its_passes_need_no_other_target() {
    let source = "int twice(int x) { return x + x; }";
    for (line, expected) in [
        ("clang --target=x86_64-linux-gnu -S -emit-llvm -x c - -o -", "%5 = add nsw i32 %3, %4"),
        ("clang -cc1 -triple aarch64 -emit-llvm -x c - -o -", "%add = add nsw i32 %0, %1"),
        ("clang++ --target=wasm32 -O2 -S -emit-llvm -x c++ - -o -", "%2 = shl nsw i32 %0, 1"),
    ] {
        assert!(text(&exact(line, source).stdout).contains(expected), "{line}");
    }
    for line in ["clang --target=x86_64 -O2 -S -emit-llvm -x c - -o -", "clang -S -emit-llvm -x c - -o -"] {
        assert!(done(&command(line, source)).1.is_some(), "{line}");
    }
}

#[test]
fn only_a_foreign_include_needs_the_headers() {
    let with = |flags: &str, source: &str| {
        let mut job = command(&format!("clang -S -emit-llvm {flags} a.c"), "");
        let files = [("/tests/a.c", source), ("/tests/own.h", "int own;"), ("/tests/test.ll", "; RUN:")];
        job.files = files.map(|(path, text)| (path.into(), Content::Text(text.into()))).into();
        job
    };
    let [own] = &jobs(&with("-w", "#include \"own.h\"\n"))[..] else { panic!("clang is one job") };
    assert_eq!((own.env.len(), own.files.len()), (0, 2));

    let in_c =
        "#include <stdio.h>\n#include <stdlib.h>\n#include <math.h>\nint f(void) { return puts(\"\"); }";
    let in_cpp = "#include <cstdio>\n#include <array>\nint f() { return std::puts(\"\"); }";
    for target in ["-w", "--target=x86_64-linux-gnu", "--target=wasm32"] {
        for (language, source) in [("c", in_c), ("c++", in_cpp)] {
            let (finished, estimate) = done(&with(&format!("{target} -x {language}"), source));
            let [(path, module)] = &finished.files[..] else {
                panic!("{target}: {}", text(&finished.stderr))
            };
            assert!(path == "/tests/a.ll" && text(module).contains("@puts") && estimate.is_some());
        }
    }
}

#[test]
fn the_table_says_where_each_pass_is_exact() {
    let passes = in_page::passes();
    let of = |name| passes.iter().find(|pass| pass.name == name).map(|pass| (pass.unit, pass.exactness));
    assert_eq!(of("instcombine"), Some(("function", Exactness::Always)));
    assert_eq!(of("licm"), Some(("loop", Exactness::WithoutTriple)));
    assert_eq!(of("asan"), Some(("module", Exactness::Never)));
    assert_eq!(of("require<aa>"), None);
}
