//! The tests in the Examples menu. The page opens on the first.

use irpad_protocol::permalink::{Recording, Work};

pub struct Example {
    pub title: &'static str,
    pub summary: &'static str,
    text: &'static str,
    /// A recording's command, input and output.
    recording: Option<[&'static str; 3]>,
}

impl Example {
    pub fn work(&self) -> Work {
        let recording = self.recording.map(|fields| fields.map(String::from));
        let recording = recording.map(|[command, input, output]| Recording {
            command,
            input,
            output,
            ..Recording::default()
        });
        Work { recordings: Vec::from_iter(recording), ..Work::new(self.text) }
    }
}

macro_rules! example_file {
    ($name:literal) => {
        include_str!(concat!("../../../www/examples/", $name))
    };
}

macro_rules! example {
    ($file:literal, $title:literal, $summary:literal) => {
        Example { title: $title, summary: $summary, text: example_file!($file), recording: None }
    };
}

pub const EXAMPLES: &[Example] = &[
    example!("divide.ll", "A safe division", "Why a disabled lane divides by one"),
    example!("reduce.ll", "Reductions", "Neutral elements fill the disabled lanes"),
    example!("scalable.ll", "A scalable loop body", "Loads and stores for any vector length"),
    example!("targets.ll", "One test, three targets", "Several RUN lines, each with its own prefix"),
    example!("failing.ll", "A test that fails", "Explanations, and a check that tests nothing"),
    Example {
        recording: Some([
            "llc -mtriple=riscv64 -mattr=+v < %s",
            "2:3bef719fc03630e9",
            example_file!("recorded.s"),
        ]),
        ..example!("recorded.ll", "Another tool's output", "Live checks on what llc printed")
    },
    example!("instcombine.ll", "InstCombine", "One of LLVM's own passes, run in the page"),
    example!("sum.ll", "C through -O2", "From clang to a formula, a pass at a time"),
];
