//! The parser of `RUN:` lines, and behind it substitutions, the shell, the tools' flags and the writer of checks.

use irpad_lit::{Memory, Script, run_in_memory, update_checks_in_memory};
use irpad_tools::IrSettings;

pub fn fuzz(bytes: &[u8]) {
    let text = &*String::from_utf8_lossy(bytes);
    let (script, settings) = (Script::parse(text), IrSettings::default());
    script.ruled_out(&Memory::has_feature);
    script.should_fail(&Memory::has_feature);
    for line in &script.runs {
        line.passes();
        for fix in line
            .set_passes("print<loops>,dce", &|_| false)
            .into_iter()
            .flatten()
            .chain(line.missing_text_flag())
        {
            assert!(text.get(fix.span.range()).is_some(), "an edit splits a character");
        }
    }
    assert_eq!(run_in_memory(text, &script, &[], &settings).len(), script.runs.len());
    _ = update_checks_in_memory(text, &[], &settings);
}
