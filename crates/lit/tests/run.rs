//! `RUN:` lines on the in-memory system.

use irpad_lit::{LineResult, Recorded, Recording, Script, Slot, Verdict, run_in_memory};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn run(text: &str, recordings: &[Recording]) -> Vec<LineResult> {
    run_in_memory(text, &Script::parse(text), recordings, &Default::default())
}

fn verdicts(text: &str, recordings: &[Recording]) -> Vec<Verdict> {
    run(text, recordings).into_iter().map(|line| line.verdict).collect()
}

fn last_verdict(lines: &str) -> Verdict {
    verdicts(&lines.lines().map(|line| format!("; RUN: {line}\n")).collect::<String>(), &[]).pop().unwrap()
}

fn slots(text: &str, recordings: &[Recording]) -> Vec<Slot> {
    run(text, recordings).iter().flat_map(LineResult::slots).cloned().collect()
}

fn lacks(names: &[&str]) -> Verdict {
    Verdict::Unavailable(names.iter().map(|&name| name.into()).collect())
}

#[test]
fn cat_stops_at_the_limit_on_a_file() {
    let text = "; RUN: cat %s %s %s | count 3\n";
    let settings = irpad_tools::IrSettings { size_limit: text.len() * 2, ..Default::default() };
    let results = run_in_memory(text, &Script::parse(text), &[], &settings);
    assert!(matches!(results[0].verdict, Verdict::Fail(_)));
    assert_eq!(verdicts(text, &[]), [Verdict::Pass]);
}

#[test]
fn lines_that_pass() {
    for lines in [
        "cat %s | count 1",
        "echo a > %t && echo b >> %t\ncount 2 < %t",
        "not count 1 < /dev/null 2>&1 | count 1",
        "not count 1 2>%t >/dev/null; count 1 < %t",
        "false || true",
        "not not true",
        "rm -rf %t && mkdir -p %t/a && cd %t/a\necho -e 'a\\nb' > x.txt\ncat %t/a/*.txt | count 2",
        "cp %s %t\ndiff %s %t\nrm %t\nnot cat %t",
        "env A=1 not false",
        "echo a > %t\ncat < %t > %t\ncount 0 < %t",
        "echo a > %t\ncat %t > %t\ncount 0 < %t",
        "echo a | not cat -",
        "echo -e 'a\\r\\nb\\rc' > %t\ncat %t | count 3",
        "echo -e '\\x01\\177' > %t && echo '^A^?' > %t2\ncat -v %t | diff - %t2",
        "echo -ne a > %t && echo -ne a | count 0\ncount 1 < %t",
        "not diff -q %s %s",
        "echo ' a  b' > %t && echo 'a b ' > %t2\ndiff -b %t %t2 && diff -uw %t %t2 && not diff %t %t2",
        "diff %s %s | count 0",
        "mkdir %t && mkdir %t && not mkdir %t/a/b",
        "not cp %s %t/a",
        "cat %s >&2\ncount 2 < 2",
        "mkdir -p %t/a && pushd %t/a && echo > x && popd\ncat %t/*/x | count 1",
        "cd %t\nmkdir %t && true",
    ] {
        assert_eq!(last_verdict(lines), Verdict::Pass, "{lines}");
    }
}

#[test]
fn lines_that_fail() {
    for (lines, failure) in [
        ("false | count 0", "false exited with status 1"),
        ("false && true", "false exited with status 1"),
        ("not true", "true succeeded, but 'not' expects it to fail"),
        ("echo > %t\ndiff %s %t", "diff exited with status 1"),
        ("not cat < %t", "cannot run cat: /tests/Output/test.ll.tmp: No such file or directory"),
    ] {
        assert_eq!(last_verdict(lines), Verdict::Fail(failure.into()), "{lines}");
    }
}

#[test]
fn what_lits_shell_refuses_fails_whatever_follows() {
    for lines in [
        "A=1 true",
        "true 1> %t",
        "true 1>&2",
        "true 3> %t",
        "mkdir -v %t",
        "mkdir",
        "rm -f",
        "rm -v %t",
        "rm -f %t | true",
        "true | cd %t",
        "env A=1 echo a",
        "echo a 2>&1",
        "echo a < %s",
        "echo a*",
        "rm --recursive %t",
        "export A=1 B=2",
    ] {
        assert!(matches!(last_verdict(&format!("not {lines} || true")), Verdict::Fail(_)), "{lines}");
    }
    for lines in ["true;", "< %s cat", "true &>> %t", "echo > %T/a"] {
        assert!(matches!(last_verdict(lines), Verdict::Error(_)), "{lines}");
    }
    for lines in ["echo > %t/a", "cd %t\ntrue"] {
        assert!(matches!(last_verdict(lines), Verdict::Fail(_)), "{lines}");
    }
}

#[test]
fn a_built_in_tool_runs_only_where_the_test_can_see_no_difference() {
    const VALID: &str = "define void @f() {\nret void\n}";
    const SWITCH: &str =
        "define void @f(i8 %x) {\nswitch i8 %x, label %a [i8 0, label %b]\na:\nbr label %b\nb:\nret void\n}";
    const MASKED: &str = "define void @f(ptr %p, <4 x i1> %m) {\n\
        call void @llvm.masked.store(<4 x i32> poison, ptr %p, <4 x i1> %m)\nret void\n}";
    const OTHER: &str = "define i1 @f(i8 %x) {\n%r = call i1 @llvm.is.constant(i8 %x)\nret i1 %r\n}";
    let wording = || lacks(&["the wording of LLVM's opt"]);
    let unfit = || lacks(&["LLVM's answer for this processor"]);
    let failure = || Verdict::Fail("opt exited with status 1".into());
    for (line, ir, verdict) in [
        ("not opt -S %s", "oops", Verdict::Pass),
        ("not opt -S %s 2> /dev/null", "oops", Verdict::Pass),
        ("not opt -S %s 2>&1 | count 3", "oops", wording()),
        ("not opt -S %s 2> %t", "oops", wording()),
        ("opt -S %s 2> %t || true", "oops", wording()),
        ("opt -S %s | count 0", "oops", failure()),
        ("opt -S %s 2>&1 | count 3", "oops", failure()),
        ("not irpad opt -S %s 2>&1 | count 3", "oops", Verdict::Pass),
        ("not opt -S -passes=expand-vp %s 2>&1 | count 3", "oops", Verdict::Pass),
        ("not opt -S -passes=structurizecfg %s", SWITCH, lacks(&["LLVM's opt"])),
        ("opt -disable-output -mtriple=amdgcn -mcpu=gfx900 %s 2>&1 | count 0", VALID, Verdict::Pass),
        ("opt -disable-output -mtriple=x86_64 -mcpu=bogus %s", VALID, Verdict::Pass),
        ("opt -disable-output -mtriple=x86_64 -mcpu=bogus %s 2>&1 | count 0", VALID, wording()),
        ("opt -disable-output -mtriple=x86_64 -mattr=+bogus %s 2>&1 | count 0", VALID, wording()),
        ("opt -disable-output -mtriple=csky %s 2>&1 | count 0", VALID, wording()),
        ("opt -disable-output -o %t %s 2>&1 | count 0", VALID, wording()),
        ("opt -S -passes=mem2reg -mtriple=x86_64 -mcpu=skx %s", VALID, Verdict::Pass),
        ("opt -S -passes=mem2reg -mtriple=x86_64 -mcpu=i386 %s", VALID, unfit()),
        ("opt -S -passes=mem2reg -mtriple=riscv64 -mcpu=bogus %s", VALID, unfit()),
        ("opt --version", VALID, wording()),
        ("opt -S -aa-pipeline=basic-aa,tbaa %s", VALID, Verdict::Pass),
        ("opt -S -aa-pipeline=bogus %s", VALID, lacks(&["flag '-aa-pipeline=bogus'"])),
        ("opt -S -passes=pre-isel-intrinsic-lowering %s", OTHER, lacks(&["lowering llvm.is.constant"])),
        (
            "opt -S -passes=scalarize-masked-mem-intrin -mtriple=thumbv8.1m.main -mattr=+mve %s",
            MASKED,
            lacks(&["LLVM's model of this target"]),
        ),
        ("FileCheck --print-options %s", VALID, lacks(&["flag '--print-options'"])),
        ("not cat %t 2>&1 | count 1", VALID, lacks(&["the wording of lit's cat"])),
        ("not diff %s /dev/null | count 1", VALID, lacks(&["the output of lit's diff"])),
    ] {
        assert_eq!(verdicts(&format!("; RUN: {line}\n{ir}"), &[]), [verdict], "{line}");
    }
}

#[test]
fn what_is_lacking_is_never_a_pass() {
    for (lines, name) in [
        ("not llc %s", "tool 'llc'"),
        ("llc %s || true", "tool 'llc'"),
        ("llc %s | count 0", "tool 'llc'"),
        ("llc %s | not count 1", "tool 'llc'"),
        ("echo > %t\nllc %s -o %t\ncount 1 < %t", "tool 'llc'"),
        ("echo > %t\nsed -i d %t\ncount 1 < %t", "tool 'sed'"),
        ("llc -save-temps %s\nnot cat %t.s", "tool 'llc'"),
        ("not cat %S/Inputs/a.ll", "file '%S/Inputs/a.ll'"),
        ("not split-file --new %s %t", "flag '--new'"),
        ("not --crash count", "a crash of 'count'"),
        ("echo > %t\necho $(date) >> %t\ncount 1 < %t", "shell syntax '$('"),
        ("opt %s | not count 9", "checking bitcode (pass -S for text)"),
        ("not %{undefined}", "substitution '%{undefined}'"),
    ] {
        assert_eq!(last_verdict(lines), lacks(&[name]), "{lines}");
    }
}

#[test]
fn definitions_and_parts_of_a_split_file() {
    let text = "; DEFINE: %{n} = 1\n; DEFINE: %{check} = count %{n}\n; RUN: split-file %s %t\n\
                ; RUN: %{check} < %t/a\n; REDEFINE: %{n} = 2\n; RUN: %{check} < %t/b\n; RUN: %if x %{ false %}\n\
                ;--- a\n1\n;--- b\n1\n2\n";
    assert_eq!(verdicts(text, &[]), [Verdict::Pass, Verdict::Pass, Verdict::Pass, Verdict::Empty]);
}

#[test]
fn too_many_commands_are_refused() {
    assert_eq!(last_verdict(&[":"; 5000].join(";")), Verdict::Pass);
    assert_eq!(
        last_verdict(&[":"; 5001].join(";")),
        Verdict::Error("a test may run at most 5000 commands".into())
    );
}

#[test]
fn output_can_be_pasted_before_any_check_is_written() {
    for line in ["llc %s | FileCheck %s", "llc %s -o %t && FileCheck %s --input-file=%t"] {
        assert_eq!(slots(&format!("; RUN: {line}"), &[]).len(), 1, "{line}");
    }
}

const CHAIN: &str = "; RUN: to-spv %s -o %t.spv\n; RUN: spv-dis %t.spv | sort | count 1\n; RUN: spirv-val %t.spv\n\
                     ; RUN: from-spv -o %t.ll %t.spv && count 2 < %t.ll\ncode\n";

fn chain_recordings() -> Vec<Recording> {
    slots(CHAIN, &[]).iter().zip(["1\n", "1\n2\n"]).map(|(slot, output)| slot.fill(output.into())).collect()
}

#[test]
fn each_checking_command_takes_one_recording() {
    let commands: Vec<_> = slots(CHAIN, &[]).into_iter().map(|slot| slot.command).collect();
    let first = "to-spv %s -o %t.spv && spv-dis %t.spv | sort";
    assert_eq!(commands, [first, "to-spv %s -o %t.spv && from-spv -o %t.ll %t.spv && cat %t.ll"]);
    assert_eq!(verdicts(CHAIN, &[])[1], lacks(&["tool 'to-spv'", "tool 'spv-dis'", "tool 'sort'"]));
    let unchecked = lacks(&["tool 'to-spv'", "tool 'spirv-val'"]);
    let expected = [lacks(&["tool 'to-spv'"]), Verdict::Pass, unchecked, Verdict::Pass];
    assert_eq!(verdicts(CHAIN, &chain_recordings()), expected);
}

#[test]
fn a_recording_is_out_of_date_once_its_command_or_input_changes() {
    use Recorded::{Fresh, OutOfDate};
    for (from, to, expected) in [
        ("code", "code ; CHECK: this\n; CHECK-NOT: more", [Fresh(0), Fresh(1)]),
        ("| sort |", "\\\n; RUN:   |  sort |", [Fresh(0), Fresh(1)]),
        ("code", "other", [OutOfDate(0), OutOfDate(1)]),
        ("from-spv", "from-spv -x", [Fresh(0), OutOfDate(1)]),
        ("to-spv", "to-spv -x", [OutOfDate(0), OutOfDate(1)]),
    ] {
        let (text, recordings) = (CHAIN.replace(from, to), chain_recordings());
        assert_eq!(slots(&text, &recordings).iter().map(|slot| slot.recorded).collect::<Vec<_>>(), expected);
        assert_eq!(verdicts(&text, &recordings)[3] == Verdict::Pass, expected[1] == Fresh(1));
    }
}

#[test]
fn a_recorded_failure_stays_a_failure() {
    let mut recordings = chain_recordings();
    recordings[0].failure = Some("sort crashed".into());
    assert_eq!(verdicts(CHAIN, &recordings)[1], Verdict::Fail("sort crashed".into()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gets_a_result_for_each_line(parts in prop::collection::vec(prop::sample::select(vec![
        "\n; RUN: ", "\n; DEFINE: %{a} = ", "%{a}", "%if ", "%{", "%}", "%", "%t", "%s", "%(line", ")", "\\", "'", "\"",
        " ", "é", "|", "&", ">", "<", "2", ";", "*", "..", "/", "not ", "env ", "cat ", "cd ", "rm ", "opt ", "-p", "=",
    ]), 0..24)) {
        let text = format!("; RUN: {}", parts.concat());
        let script = Script::parse(&text);
        prop_assert_eq!(run_in_memory(&text, &script, &[], &Default::default()).len(), script.runs.len());
        for fix in script.runs.iter().filter_map(|line| line.set_passes("a", &|_| false)).flatten() {
            prop_assert!(text.get(fix.span.range()).is_some());
        }
    }
}
