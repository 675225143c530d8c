//! LLVM's own lit, FileCheck and opt pass each solved lesson, whatever its prose mentions.

use std::process::Command;
use std::{env, fs};

use crate::Lesson;
use crate::course::course;
use crate::markup::LESSON;

/// A line that names one of these cannot run with LLVM's tools.
const IRPADS_OWN: [&str; 3] = ["irpad ", "split-aggregate-select", "expand-overflow"];

#[test]
fn the_markup_is_inert_to_llvms_tools() {
    let config = env::var("LLVM_CONFIG").unwrap_or("llvm-config-22".into());
    let Ok(found) = Command::new(config).arg("--bindir").output() else {
        return eprintln!("skipped: LLVM 22 is not installed");
    };
    let tools = String::from_utf8(found.stdout).unwrap().trim().to_owned();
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
