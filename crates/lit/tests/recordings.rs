//! Which edits leave a recording fresh.

use irpad_lit::{LineResult, Recorded, Recording, Script, Slot, migrate_fingerprint, run_in_memory};

fn last_slot(text: &str, recordings: &[Recording]) -> Slot {
    let results = run_in_memory(text, &Script::parse(text), recordings, &Default::default());
    results.iter().flat_map(LineResult::slots).last().expect("a slot").clone()
}

fn is_fresh(text: &str, recording: &Recording) -> bool {
    last_slot(text, std::slice::from_ref(recording)).recorded == Recorded::Fresh(0)
}

/// Each edit replaces a text, and says whether the recording stays fresh.
fn check(test: &str, edits: &[(&str, &str, bool)]) {
    let recording = last_slot(test, &[]).fill("x\n".into());
    assert!(is_fresh(&format!("\u{feff}{}", test.trim_end().replace('\n', "\r\n")), &recording));
    for &(from, to, stays_fresh) in edits {
        assert!(test.contains(from), "{from}");
        assert_eq!(is_fresh(&test.replacen(from, to, 1), &recording), stays_fresh, "{from} to {to}");
    }
}

const SPLIT: &str = "; RUN: split-file %s %t\n; RUN: clang -S %t/a.c -o - | FileCheck %s\n; CHECK: x\n\
                     ;--- a.c\nint f(int s) { for (int i = 0; i < 4; i++) s += i;\n  return s; }\n";

#[test]
fn of_ir_only_what_its_parser_sees_counts() {
    check(
        "; RUN: llc < %s | grep -v a | FileCheck %s\n; CHECK: x\n@s = constant [5 x i8] c\"a;\n;b\"\n/* \" ; */ code\n",
        &[
            ("CHECK: x", "CHECK: y\n\n; any comment", true),
            ("@s", "  @s", true),
            ("code", "code ; comment", true),
            ("code", "other", false),
            (";b", ";c", false),
            (";b", " ;b", false),
        ],
    );
}

#[test]
fn a_part_in_another_language_counts_whole() {
    check(
        SPLIT,
        &[
            ("i < 4", "i < 9", false),
            ("  return", "  ;\n  return", false),
            ("  return", "\n  return", false),
            ("  return", "  // CHECK-NEXT: y\n  return", true),
            ("; CHECK: x", "; A remark that no part holds.\n; CHECK: y", true),
        ],
    );
}

#[test]
fn a_comment_counts_if_a_command_may_read_it() {
    check(
        "; RUN: sed 's/^;ON://; s/^;B://' %s | llc | FileCheck %s --check-prefixes=A,B\n; A: x\n;ON: one\n;B: two\n",
        &[("one", "1", false), ("two", "2", false), ("; A: x", "; A: y\n; A-COUNT-2: z\n; COM: why", true)],
    );
    check("; RUN: not llc %s 2>&1 | FileCheck %s\na\nb\n", &[("a\n", "a\n; one line further down\n", false)]);
}

#[test]
fn what_earlier_commands_leave_behind_counts() {
    check(
        "; RUN: export LEVEL=1\n; RUN: echo -O1 | cat > %t.rsp\n; RUN: llc -O0 < %s | FileCheck %s\n\
         ; RUN: llc @%t.rsp < %s | FileCheck %s\n; RUN: rm %t.rsp\n; CHECK: x\n",
        &[
            ("LEVEL=1", "LEVEL=2", false),
            ("-O1", "-O2", false),
            ("-O0", "-O3", true),
            ("rm ", "rm -f ", true),
        ],
    );
}

#[test]
fn a_fingerprint_of_the_first_release_is_fresh_and_then_follows_the_present_rule() {
    // As that release's `irpad share --record` wrote it.
    let stored = Recording {
        command: "split-file %s %t && clang -S %t/a.c -o -".into(),
        input: "3a91d9aaecd3ac7d".into(),
        output: "x\n".into(),
        ..Recording::default()
    };
    assert!(is_fresh(SPLIT, &stored));
    let migrated = Recording { input: migrate_fingerprint(SPLIT, &stored).unwrap(), ..stored.clone() };
    assert!(is_fresh(SPLIT, &migrated) && !is_fresh(&SPLIT.replace("i < 4", "i < 9"), &migrated));
    assert_eq!(migrate_fingerprint(SPLIT, &migrated), None);

    let changed = SPLIT.replace("return s", "return 0");
    assert!(!is_fresh(&changed, &stored));
    assert_eq!(migrate_fingerprint(&changed, &stored), None);
}

#[test]
fn links_store_the_fingerprint_so_it_is_fixed() {
    assert_eq!(last_slot(SPLIT, &[]).input, "2:7775c0068b36f203");
}
