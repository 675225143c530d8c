use irpad_interp::refine::{Budget, Side, Verdict, check};
use irpad_interp::{Inputs, RunOptions};
use irpad_passes::{Context, Pass};

use crate::parse;

fn verdict(before: &str, after: &str) -> Verdict {
    let [before, after] = [before, after].map(parse);
    let [before, after] = [&before, &after].map(|(module, function)| Side { module, function: *function });
    check(before, after, Budget { inputs: 300, steps: 2_000_000 })
}

/// `V` stands for a vector's length.
fn calling(result: &str, intrinsic: &str, operands: &str, lanes: &str) -> String {
    let args = format!("{operands}, <V x i1> %m, i32 %n");
    let (name, returned) = if result == "void" { ("", "") } else { ("%r = ", " %r") };
    format!("define {result} @f({args}) {{\n  {name}call {result} @llvm.vp.{intrinsic}({args})\n  ret {result}{returned}\n}}").replace('V', lanes)
}

fn expanded(text: &str) -> String {
    let (mut module, _) = parse(text);
    (Pass::named("expand-vp").unwrap().run)(&mut module, &mut Context::default());
    String::from_utf8(irpad_syntax::print(&module).into_bytes()).unwrap()
}

/// Each case alters what the expander really writes, so slightly that few inputs show it.
#[test]
fn slight_faults_in_an_expansion_are_caught() {
    let division = ("<V x i32>", "sdiv", "<V x i32> %a, <V x i32> %b");
    let store = ("void", "store", "<V x i32> %a, ptr %p");
    let integers = |name| ("i32", name, "i32 %s, <V x i32> %a");
    let floats = |name| ("float", name, "float %s, <V x float> %a");
    let cases = [
        ("-1 as the safe divisor", division, "splat (i32 1)", "splat (i32 -1)"),
        ("a neutral element that is off by one", integers("reduce.smax"), "-2147483648", "-2147483647"),
        ("+0.0 as the neutral element of fadd", floats("reduce.fadd"), "-0.0", "0.0"),
        ("the start value dropped", integers("reduce.add"), ", %s\n", ", 0\n"),
        ("the mask ignored in a store", store, "i1> %2)", "i1> %1)"),
        ("too much alignment", store, "ptr align 1 ", "ptr align 64 "),
    ];
    for (fault, (result, intrinsic, operands), right, wrong) in cases {
        for lanes in ["4", "vscale x 2"] {
            let before = calling(result, intrinsic, operands, lanes);
            let after = expanded(&before);
            assert!(matches!(verdict(&before, &after), Verdict::NoCounterexample(_)), "{after}");
            assert!(after.contains(right), "{fault}: {after}");
            let broken = verdict(&before, &after.replace(right, wrong));
            assert!(matches!(broken, Verdict::Refuted(_)), "{fault} on {lanes} lanes: {broken}");
        }
    }
}

#[test]
fn a_counterexample_runs_again_from_its_text() {
    let before = calling("<V x i8>", "udiv", "<V x i8> %a, <V x i8> %b", "vscale x 2");
    let after = expanded(&before).replace("splat (i8 1)", "undef");
    let Verdict::Refuted(found) = verdict(&before, &after) else { panic!("no counterexample") };
    let (module, function) = parse(&after);
    let inputs = Inputs::parse(&module, function, &found.inputs.show(&module, function)).unwrap();
    assert_eq!(irpad_interp::run(&module, function, &inputs, RunOptions::new(1000)).end, found.after.end);
    assert!(found.before.end.is_ok() && found.after.end.is_err());
}

#[test]
fn what_could_not_be_checked_is_never_a_pass() {
    let function = |body: &str| format!("declare i32 @fork()\ndefine i32 @f(i32 %a) {{\n  {body}\n}}");
    let (plain, endless) =
        ("ret i32 %a", "br label %again\nagain:\n  br i1 true, label %again, label %again");
    let cases = [
        ("call i32 @fork()\n  ret i32 %a", plain, "not supported: fork"),
        (plain, endless, "After runs far longer than Before, perhaps for ever"),
        (endless, plain, "Before finishes on no input tried; past the limit on steps"),
        (
            "unreachable",
            plain,
            "Before finishes on no input tried; undefined behaviour: 'unreachable' was reached",
        ),
    ];
    for (before, after, reason) in cases {
        assert_eq!(
            verdict(&function(before), &function(after)).to_string(),
            format!("could not tell: {reason}")
        );
    }
    let other_type = verdict(&function(plain), "define i8 @f() { ret i8 0 }");
    assert_eq!(other_type.to_string(), "could not tell: the two functions' types differ");
}

#[test]
fn nothing_is_proved_with_a_variable_or_a_choice() {
    for body in ["load i8, ptr @x", "freeze i8 poison", "add i8 undef, 1"] {
        let text = format!("@x = global i8 0\ndefine i8 @f() {{\n  %r = {body}\n  ret i8 %r\n}}");
        assert!(matches!(verdict(&text, &text), Verdict::NoCounterexample(_)), "{body}");
    }
}

#[test]
fn faults_in_promises_and_around_calls_are_caught() {
    let with_calls = |body: &str| {
        format!("define i8 @f(ptr %p, i1 %c) {{\n{body}\n}}\ndeclare void @g(ptr)\ndeclare ptr @h(ptr)")
    };
    let reader = "\ndefine internal i8 @g(ptr %p) {\n%v = load i8, ptr %p\nret i8 %v\n}";
    let cases = [
        (
            with_calls("store i8 1, ptr %p\ncall void @g(ptr %p)\n%v = load i8, ptr %p\nret i8 %v"),
            ("ret i8 %v", "ret i8 1"),
            "After returns 1, and Before 90",
        ),
        (
            with_calls("store i8 1, ptr %p\ncall void @g(ptr %p)\nret i8 0"),
            ("ret i8 0", "load i8, ptr %p\nret i8 0"),
            "in memory that was freed",
        ),
        (
            with_calls(
                "%a = alloca i8\n%q = call ptr @h(ptr %a)\nstore i8 1, ptr %a\nstore i8 2, ptr %q\n%v = load i8, ptr %a\nret i8 %v",
            ),
            ("ret i8 %v", "ret i8 1"),
            "After returns 1, and Before 2",
        ),
        (
            with_calls("%v = load i8, ptr %p\nret i8 %v"),
            ("%c) {", "%c) memory(none) {"),
            "its 'memory' attribute rules out",
        ),
        (
            "define ptr @f(ptr %p) {\nret ptr %p\n}".into(),
            ("(ptr %p", "(ptr captures(none) %p"),
            "outlives the call",
        ),
        (
            format!(
                "define i8 @f(i8 %x) {{\n%a = alloca i8\nstore i8 %x, ptr %a\n%v = call i8 @g(ptr %a)\nret i8 %v\n}}{reader}"
            ),
            ("call", "tail call"),
            "an alloca of its caller",
        ),
        (
            with_calls("br label %next\nnext:\nret i8 0"),
            ("ret i8 0", "br label %next"),
            "After never returns",
        ),
        (with_calls("store i1 %c, ptr %p\nret i8 0"), ("store i1 %c", "store i1 true"), "After leaves 0x01"),
        (
            "define float @f(float %a) {\n%s = fadd contract float %a, 1.0\nret float %s\n}".into(),
            ("fadd", "fsub"),
            "After returns -1.0",
        ),
    ];
    for (before, (right, wrong), reason) in cases {
        let kept = verdict(&before, &before);
        assert!(matches!(kept, Verdict::NoCounterexample(_)), "{before}: {kept}");
        let broken = verdict(&before, &before.replace(right, wrong)).to_string();
        assert!(broken.starts_with("counterexample") && broken.contains(reason), "{before}: {broken}");
    }
}
