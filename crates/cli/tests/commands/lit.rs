use crate::Desk;

const CHECKED: &str = "; RUN: echo a \\\n; RUN:   | FileCheck %s --match-full-lines\n; CHECK: a\n";

#[test]
fn each_result_is_reported_as_lit_does() {
    let desk = Desk::with(&[
        ("t/a.ll", CHECKED),
        ("t/b.ll", "; RUN: true\n; RUN: echo a | FileCheck %s\n; CHECK: b\n"),
        ("t/c.ll", "; REQUIRES: asserts\n; RUN: false\n"),
        ("t/d/e.test", "XFAIL: system-{{.*}}\nRUN: false\n"),
        ("t/f.ll", "; XFAIL: *\n; RUN: true\n"),
        ("t/g.ll", ""),
        ("t/h.ll", "; XFAIL: *\n; RUN: not llc %s\n"),
        ("t/Inputs/i.ll", ""),
        ("t/notes.txt", ""),
    ]);
    let lines = [
        "PASS: irpad :: t/a.ll (1 of 7)",
        "FAIL: irpad :: t/b.ll (2 of 7)",
        "# RUN: at line 2\n",
        "error: CHECK: expected string not found",
        "UNSUPPORTED: irpad :: t/c.ll (3 of 7)\n  requires asserts\n",
        "XFAIL: irpad :: t/d/e.test",
        "XPASS: irpad :: t/f.ll",
        "UNRESOLVED: irpad :: t/g.ll",
        "UNSUPPORTED: irpad :: t/h.ll (7 of 7)\n  line 2 needs tool 'llc'\n",
        "Failed Tests (1):\n  irpad :: t/b.ll\n",
        "  Unsupported        : 2 (28.57%)\n",
    ];
    desk.run("irpad lit -j1 t").expect(1, &lines);
    desk.run("irpad lit t --filter '/[ac]\\.ll' --time-tests")
        .expect(0, &["2 of 7 tests", "Slowest Tests:", "Excluded   : 5"]);
    desk.run("irpad lit t --filter z").expect(1, &["matches none of the 7 tests"]);
    desk.run("irpad lit absent").expect(1, &["absent: No such file or directory"]);
}

#[test]
fn crlf_and_a_bom_change_nothing() {
    let desk = Desk::with(&[("a.ll", &format!("\u{feff}{}", CHECKED.trim_end().replace('\n', "\r\n")))]);
    desk.run("irpad lit a.ll").expect(0, &["PASS:"]);
}

#[test]
fn what_irpad_lacks_comes_from_the_path_but_never_from_irpad() {
    let test = "; RUN: split-file --new | FileCheck %s\n; CHECK: real --new\n";
    let desk = Desk::with(&[("a.ll", test)]);
    desk.link_to_irpad("bin/split-file");
    desk.run("irpad lit a.ll").expect(0, &["UNSUPPORTED:", "needs flag '--new'"]);
    desk.program("more/split-file", "echo real $1");
    desk.run("PATH=\"$PATH:more\" irpad lit a.ll").expect(0, &["PASS:", "/more/split-file\n"]);
}

#[test]
fn a_program_gets_real_bitcode_or_does_not_run() {
    let test = "; RUN: irpad opt %s -o %t && irpad opt < %s | show %t | FileCheck %s\n; CHECK-COUNT-2: real: @g =\n@g = global i8 0\n";
    let desk = Desk::with(&[("a.ll", test)]);
    desk.program("bin/show", r#"cat - "$1""#);
    desk.run("irpad lit a.ll").expect(0, &["UNSUPPORTED:", "bitcode from LLVM's llvm-as"]);
    desk.program("bin/llvm-as", "sed 's/^/real: /'");
    desk.run("irpad lit a.ll").expect(0, &["PASS:"]);
}

#[test]
fn the_real_tool_gets_what_may_differ_and_nothing_else() {
    let switch = "define void @f(i8 %x) {\n%y = and i8 %x, 1\nswitch i8 %y, label %a []\na:\nret void\n}";
    for (line, ir, is_real) in [
        ("opt -S -passes=mem2reg %s", switch, false),
        ("opt -S -passes=lower-switch,expand-vp %s", switch, false),
        ("irpad opt -S -passes=lower-switch %s", switch, false),
        ("opt -S -passes=lower-switch %s", switch, true),
        ("opt -S -mem2reg %s", switch, true),
        ("opt %s -o %t", switch, true),
        ("not opt -S %s", switch, true),
        ("opt -S %s", "oops", true),
        ("opt -S %s", "@g = global float f0x3F800000", true),
    ] {
        let desk = Desk::with(&[("a.ll", &format!("; RUN: {line}\n{ir}"))]);
        desk.program("bin/opt", "echo real");
        assert_eq!(desk.run("irpad lit -a a.ll").stdout.contains("/bin/opt\n"), is_real, "{line}");
    }
}

#[test]
fn a_pass_of_irpads_own_reads_real_bitcode() {
    let test = "; RUN: llvm-as < %s | opt -S -passes=expand-vp | FileCheck %s\n; CHECK: @real =\n";
    let desk = Desk::with(&[("a.ll", test)]);
    desk.program("bin/llvm-as", r"printf 'BC\300\336'");
    desk.program("bin/llvm-dis", "echo '@real = global i8 0'");
    desk.run("irpad lit a.ll").expect(0, &["PASS:"]);
}

#[test]
fn programs_get_their_streams_and_environment() {
    let test = "; RUN: echo in | env A=b not tool 2>&1 | FileCheck %s\n; RUN: not --crash crash\n\
                ; CHECK: in\n; CHECK-NEXT: b\n; CHECK-NEXT: end\n";
    let desk = Desk::with(&[("a.ll", test), ("b.ll", "; RUN: not crash\n")]);
    desk.program("bin/tool", "cat; echo $A >&2; echo end; exit 3");
    desk.program("bin/crash", "kill -9 $$");
    desk.run("irpad lit a.ll").expect(0, &["PASS:"]);
    desk.run("irpad lit b.ll").expect(1, &["crash crashed with signal 9"]);
}

#[test]
fn tools_replace_the_built_in_ones_and_the_log_says_so() {
    let desk = Desk::with(&[("a.ll", CHECKED)]);
    desk.program("own/FileCheck", "echo mine >&2; exit 4");
    desk.run("irpad lit --tools own a.ll")
        .expect(1, &["Exit Code: 4", "# | mine", "/own/FileCheck\n", "ran the built-in one"]);
    desk.run("irpad lit --tools absent a.ll").expect(1, &["--tools absent: No such file"]);
}

#[test]
fn a_timeout_ends_a_programs_children() {
    let desk = Desk::with(&[("a.ll", "; RUN: parent %S/lifeline\n")]);
    desk.program("bin/parent", r#"sleep 600 > "$1" & wait"#);
    let lifeline = desk.lifeline("lifeline");
    let child_has_ended = std::thread::spawn(|| std::fs::read(lifeline));
    desk.run("irpad lit --timeout 2 a.ll").expect(1, &["TIMEOUT: irpad :: a.ll"]);
    child_has_ended.join().unwrap().unwrap();
}

#[test]
fn a_timeout_stops_the_test() {
    let desk = Desk::with(&[("a.ll", "; XFAIL: *\n; RUN: not stall\n")]);
    desk.program("bin/stall", "exec sleep 60");
    desk.run("irpad lit --timeout 0.2 a.ll").expect(1, &["TIMEOUT: irpad :: a.ll", "Timed Out: 1"]);
}
