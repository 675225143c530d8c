use crate::Desk;

const TEST: &str = "; RUN: opt -S -passes=mine %s | FileCheck %s\ndefine i8 @f(i8 %x) {\n  ret i8 %x\n}\n";
const UPDATE: &str = "irpad update-checks --opt-binary own/opt";

fn desk(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(files);
    desk.program("own/opt", r#"sed '/^;/d' ${3:+"$3"} | tr -d '\r'"#);
    desk
}

#[test]
fn every_file_is_tried_and_gets_the_clean_result() {
    let messy = format!("\u{feff}{}", TEST.trim_end().replace('\n', "\r\n"));
    let desk = desk(&[("a.ll", TEST), ("b.ll", &messy)]);
    desk.run(&format!("{UPDATE} absent a.ll b.ll")).expect(1, &["absent: No such file"]);
    assert!(desk.read("a.ll").contains("; CHECK-NEXT:    ret i8 [[X]]\n"));
    assert_eq!(desk.read("a.ll"), desk.read("b.ll"));
    desk.run("irpad lit --tools own a.ll").expect(0, &["PASS:"]);
}

#[test]
fn a_failure_leaves_the_test_untouched() {
    let desk = desk(&[("t/a.ll", TEST)]);
    desk.program("bin/opt", "cat");
    desk.program("bin/broken", "echo why >&2; exit 1");
    desk.run("irpad update-checks t/a.ll").expect(1, &["not available in irpad; --opt-binary"]);
    desk.run("irpad update-checks --opt-binary broken t/a.ll")
        .expect(1, &["line 1: opt exited with status 1\nwhy"]);
    desk.run("irpad update-checks --opt-binary absent t/a.ll").expect(1, &["no such program"]);
    desk.run(&format!("trap '' XFSZ; ulimit -f 0; {UPDATE} t/a.ll"))
        .expect(1, &["left unchanged", "File too large"]);
    assert_eq!(desk.read("t/a.ll"), TEST);
    assert_eq!(desk.path("t").read_dir().unwrap().count(), 1);
}

#[test]
fn llc_comes_from_a_flag_and_never_from_the_path() {
    let test = "; RUN: llc < %s | FileCheck %s\ndefine void @f() {\n  ret void\n}\n";
    let desk = desk(&[("a.ll", test)]);
    for folder in ["bin", "own", "other"] {
        desk.program(
            &format!("{folder}/llc"),
            &format!(r"printf 'f: # @f\n# %%bb.0:\n\t{folder}\n\t.cfi_endproc\n'"),
        );
    }
    desk.run("irpad update-checks a.ll").expect(1, &["tool 'llc' is not available in irpad; --llc-binary"]);
    desk.run("irpad update-checks --tools absent a.ll").expect(1, &["--tools absent"]);
    assert_eq!(desk.read("a.ll"), test);
    desk.run("irpad update-checks --tools own a.ll").expect(0, &[]);
    assert!(desk.read("a.ll").contains("; CHECK-NEXT:    own\n"));
    desk.run("irpad update-checks --tools own --llc-binary other/llc a.ll").expect(0, &[]);
    assert!(desk.read("a.ll").contains("; CHECK-NEXT:    other\n"));
}

#[test]
fn opt_comes_from_the_folder_of_tools() {
    let desk = desk(&[("a.ll", TEST)]);
    desk.run("irpad update-checks --tools own a.ll").expect(0, &[]);
    assert!(desk.read("a.ll").contains("; CHECK-NEXT:    ret i8 [[X]]\n"));
}
