use irpad_lit::{Script, Verdict, run_in_memory};
use irpad_protocol::permalink::{Recording, Work};

use crate::{Desk, Done};

fn work(done: &Done) -> Work {
    let link = done.stdout.trim_end();
    Work::from_fragment(&link[link.find('#').unwrap()..]).unwrap()
}

/// What the page would make of the link.
fn verdicts(done: &Done) -> Vec<Verdict> {
    let Work { text, recordings, .. } = work(done);
    let convert = |Recording { command, input, output, failure, maker, estimate }| irpad_lit::Recording {
        command,
        input,
        output,
        failure,
        maker,
        estimate,
    };
    let recordings: Vec<_> = recordings.into_iter().map(convert).collect();
    run_in_memory(&text, &Script::parse(&text), &recordings, &Default::default())
        .into_iter()
        .map(|line| line.verdict)
        .collect()
}

#[test]
fn a_link_holds_the_clean_text() {
    let desk = Desk::with(&[("a.ll", "\u{feff}; é\r\nx")]);
    let done = desk.run("irpad share a.ll").expect(0, &["http://127.0.0.1:8080/#v1:"]);
    assert_eq!(work(&done), Work::new("; é\nx"));
    desk.run("irpad share --base 'https://example.org/pad/#old' < a.ll")
        .expect(0, &["https://example.org/pad/#v1:"]);
    desk.run(r"printf 'a\n\351' | irpad share -").expect(1, &["line 2 is not valid UTF-8"]);
    desk.run("irpad share absent").expect(1, &["absent: No such file or directory"]);
}

#[test]
fn recordings_follow_temporary_files_and_keep_failures() {
    let test = "; RUN: pack %s -o %t.bin\n; RUN: show %t.bin | FileCheck %s\n; RUN: show %t.bin 1 | FileCheck %s\n\
                ; RUN: absent | FileCheck %s\n; CHECK: {{^}}from /tests/a.ll\n";
    let desk = Desk::with(&[("a.ll", test)]);
    desk.program("own/pack", r#"echo "from $1" > "$3""#);
    desk.program("own/show", r#"cat "$1"; exit $2"#);
    let done = desk
        .run("irpad share --record --tools own a.ll")
        .expect(0, &["a.ll:4: nothing was recorded: it needs tool 'absent'"]);
    let lacks = |tool: &str| Verdict::Unavailable(vec![format!("tool '{tool}'")]);
    assert_eq!(
        verdicts(&done),
        [lacks("pack"), Verdict::Pass, Verdict::Fail("show exited with status 1".into()), lacks("absent")]
    );
}

#[test]
fn a_tool_of_ones_own_is_recorded_even_where_irpad_has_one() {
    let desk = Desk::with(&[("a.ll", "; RUN: split-file %s %t 2>&1 | FileCheck %s\n; CHECK: mine\n")]);
    desk.program("own/split-file", "echo mine");
    assert_eq!(work(&desk.run("irpad share --record a.ll")).recordings, []);
    assert_eq!(verdicts(&desk.run("irpad share --record --tools own a.ll")), [Verdict::Pass]);
}

#[test]
fn a_file_beside_the_test_is_part_of_the_fingerprint() {
    let test = "; RUN: show %S/Inputs/a | FileCheck %s\n; CHECK: same\n";
    let [one, other] = ["1", "2"].map(|input| {
        let desk = Desk::with(&[("a.ll", test), ("Inputs/a", input)]);
        desk.program("bin/show", "echo same");
        let done = desk.run("irpad share --record a.ll");
        assert_eq!(verdicts(&done), [Verdict::Pass]);
        work(&done).recordings.remove(0).input
    });
    assert_ne!(one, other);
}
