//! Alive2's report, which looks like IR and is not.

use irpad_protocol::pasted::Interpretation;

const ADVICE: &str = "This is Alive2's own notation, which is not LLVM IR. \
    Paste the IR that Alive2 was given: a file that defines @src and @tgt, or a test.";

pub fn read(text: &str) -> Option<Interpretation> {
    let mut lines = text.lines().map(str::trim_end);
    let is_report = lines.any(|line| line.starts_with("define "))
        && lines.any(|line| line == "=>")
        && lines.any(|line| line.starts_with("define "));
    is_report.then(|| Interpretation { note: ADVICE.into(), work: None })
}
