//! LLVM in the page is spared the IR that irpad finds broken, which most IR is while it is being typed.

use irpad_protocol::jobs::{Content, Job};
use irpad_tools::IrSettings;

use super::command;
use crate::reading;

/// The built-in command that reads the input of `opt` as that would, if it finds an error there.
pub fn refusing_reader(job: &Job, settings: &IrSettings) -> Option<Vec<String>> {
    let (path, content) = match command::inputs(job)[..] {
        _ if job.argv[0] != "opt" => return None,
        [] => ("-", &job.stdin),
        [(path, index)] if job.stdin == Content::default() => (path, &job.files[index].1),
        _ => return None,
    };
    let Content::Text(text) = content else { return None };
    let flags = reading::flags(&job.argv[1..], None);
    let record = reading::record(reading::opt(text, "-disable-output < %s", &flags, settings)?);
    let reader = ["opt", "-disable-output", path].map(String::from).into_iter().chain(flags);
    record.diagnostics.iter().any(|diagnostic| diagnostic.is_error()).then(|| reader.collect())
}
