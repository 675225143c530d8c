use crate::Desk;

#[test]
fn a_link_acts_as_the_tool_of_its_name() {
    let desk = Desk::with(&[("checks", "CHECK: a\n"), ("none", "")]);
    desk.link_to_irpad("bin/FileCheck");
    for tool in ["FileCheck", "irpad filecheck"] {
        desk.run(&format!("echo a | {tool} checks")).expect(0, &[]);
        desk.run(&format!("echo b | {tool} checks")).expect(1, &["checks:1:8: error:"]);
        desk.run(&format!("echo a | {tool} none")).expect(2, &["no check strings found"]);
    }
}

#[test]
fn help_names_every_command_and_a_mistake_gets_usage() {
    let desk = Desk::with(&[]);
    desk.run("irpad --help").expect(0, &["filecheck", "lit", "update-checks", "share", "serve"]);
    desk.run("irpad shar").expect(2, &["share"]);
}

#[test]
fn a_long_output_is_whole_and_follows_the_messages() {
    let function = |n| {
        format!(
            "\ndefine <2 x i8> @f{n}(<2 x i8> %a) {{\n  %b = add <2 x i8> %a, <i8 1, i8 2>\n  ret <2 x i8> %b\n}}\n"
        )
    };
    let functions: String = (0..5000).map(function).collect();
    let expected = format!("; ModuleID = 'a.ll'\nsource_filename = \"a.ll\"\n{functions}");
    let desk = Desk::with(&[("a.ll", &functions)]);
    for line in ["irpad opt -S a.ll > out", "irpad opt -S a.ll -o out"] {
        desk.run(line).expect(0, &[]);
        assert!(desk.read("out") == expected, "{line}");
    }
    desk.run("irpad opt -S '-passes=print<domtree>' a.ll > out 2>&1").expect(0, &[]);
    assert!(desk.read("out").starts_with("DominatorTree") && desk.read("out").ends_with(&expected));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::with(&[("a.ll", "; RUN: true\n")]);
    for line in ["irpad share a.ll", "irpad lit a.ll", "irpad filecheck --help", "irpad opt -S a.ll"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let desk = Desk::with(&[("a.ll", "; RUN: true\n")]);
    for line in
        ["irpad share a.ll > /dev/full", "irpad lit a.ll > /dev/full", "irpad opt -S a.ll > /dev/full"]
    {
        assert_eq!(desk.run(line).expect(1, &["No space left on device"]).stderr.lines().count(), 1);
    }
}

/// A limit on the size of files makes a write fail halfway, as a full disk does.
#[test]
fn a_write_that_fails_loses_nothing() {
    let test = format!(
        "; RUN: opt -S < %s | FileCheck %s\ndefine void @{}() {{\n  ret void\n}}\n",
        "f".repeat(2000)
    );
    let desk = Desk::with(&[("in/a.ll", &test)]);
    for line in ["irpad update-checks in/a.ll", "irpad opt -S in/a.ll -o in/a.ll"] {
        desk.run(&format!("trap '' XFSZ; ulimit -f 1; {line}")).expect(1, &["File too large"]);
        assert_eq!(desk.read("in/a.ll"), test);
        assert_eq!(desk.path("in").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_huge_or_endless_input_is_refused() {
    let desk = Desk::with(&[("checks", "CHECK: a\n")]);
    std::fs::File::create(desk.path("huge.ll")).unwrap().set_len(513 << 20).unwrap();
    for (line, status) in [
        ("irpad opt -S < /dev/zero", 1),
        ("irpad filecheck checks --input-file huge.ll", 2),
        ("irpad lit huge.ll", 1),
        ("irpad update-checks huge.ll", 1),
        ("irpad share huge.ll", 1),
    ] {
        desk.run(line).expect(status, &["larger than the limit of 512 MiB"]);
    }
}

#[cfg(not(feature = "site"))]
#[test]
fn without_the_site_serve_says_how_to_get_it() {
    Desk::with(&[]).run("irpad serve").expect(1, &["--features site"]);
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    Desk::with(&[]).run("irpad completions bash").expect(0, &["filecheck", "--time-tests"]);
}
