//! LLVM's own lit, FileCheck and opt pass each solved lesson, whatever its prose mentions.

use std::fs;
use std::process::Command;

use irpad_protocol::served::Tools;
use irpad_protocol::toolchain::Toolchain;

use crate::course::course;
use crate::markup::LESSON;
use crate::{Lesson, llvm};

/// A line that names one of these cannot run with LLVM's tools.
const IRPADS_OWN: [&str; 3] = ["irpad ", "split-aggregate-select", "expand-overflow"];

#[test]
fn the_markup_is_inert_to_llvms_tools() {
    let Some(Toolchain::Served(Tools { folder: tools, .. })) = llvm::served() else { return };
    let folder = format!("{}/lessons", env!("CARGO_TARGET_TMPDIR"));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let settings = format!(
        "import lit.formats\nconfig.name = 'lessons'\nconfig.suffixes = ['.ll']\n\
         config.test_format = lit.formats.ShTest()\nconfig.environment['PATH'] = {tools:?}\n"
    );
    fs::write(format!("{folder}/lit.cfg"), settings).unwrap();
    for (name, lesson) in course().into_iter().chain([("markup".into(), Lesson::new(LESSON))]) {
        let joined = lesson.solved.replace("\\\n; RUN:", "");
        let is_own =
            |line: &str| line.starts_with("; RUN:") && IRPADS_OWN.iter().any(|own| line.contains(own));
        let lines = joined.lines().map(|line| if is_own(line) { "; RUN: opt -version" } else { line });
        fs::write(format!("{folder}/{name}.ll"), lesson.attempt(&Vec::from_iter(lines).join("\n"))).unwrap();
    }
    let lit = Command::new(format!("{tools}/lit")).args(["-v", "-j1", &folder]).output().unwrap();
    let log = String::from_utf8_lossy(&lit.stdout);
    assert!(
        lit.status.success() && log.contains("(100.00%)") && log.contains("PASS: lessons :: markup.ll"),
        "{log}"
    );
}

#[test]
fn the_recordings_are_what_llc_prints() {
    let Some(folder) = &*llvm::FOLDER else { return };
    let (_, lesson) = course().into_iter().find(|(name, _)| name == "22-llc").unwrap();
    assert_eq!(lesson.recordings.len(), 2);
    for recording in &lesson.recordings {
        let line = format!("{folder}/{}", recording.command.replace("%s", "../../www/lessons/22-llc.ll"));
        let printed = Command::new("sh").args(["-c", &line]).output().unwrap().stdout;
        assert_eq!(String::from_utf8_lossy(&printed), recording.output);
    }
}
