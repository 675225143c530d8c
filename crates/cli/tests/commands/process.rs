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
    desk.run("irpad --help").expect(0, &["filecheck", "lit", "update-checks", "share"]);
    desk.run("irpad shar").expect(2, &["share"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::with(&[("a.ll", "; RUN: true\n")]);
    for line in ["irpad share a.ll", "irpad lit a.ll", "irpad filecheck --help"] {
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
    for line in ["irpad share a.ll > /dev/full", "irpad lit a.ll > /dev/full"] {
        assert_eq!(desk.run(line).expect(1, &["No space left on device"]).stderr.lines().count(), 1);
    }
}
