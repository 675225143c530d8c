//! The three scripts of LLVM's whose checks an update can write.

use super::{analysis, assembly};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Ir,
    Analysis,
    Assembly,
}

impl Style {
    /// In order of preference, for a test whose first line names no script.
    pub const ALL: [Self; 3] = [Self::Ir, Self::Analysis, Self::Assembly];

    pub fn script(self) -> &'static str {
        match self {
            Self::Ir => "utils/update_test_checks.py",
            Self::Analysis => "utils/update_analyze_test_checks.py",
            Self::Assembly => "utils/update_llc_test_checks.py",
        }
    }

    pub fn tool(self) -> &'static str {
        if self == Self::Assembly { "llc" } else { "opt" }
    }

    /// What messages call the output.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Ir => "IR",
            Self::Analysis => "analysis by function",
            Self::Assembly => "assembly",
        }
    }

    /// Whether this is the kind of output that the script reads.
    pub fn suits(self, output: &str) -> bool {
        let is_ir =
            |line: &str| ["source_filename = ", "define ", "@"].iter().any(|start| line.starts_with(start));
        match self {
            Self::Ir => output.lines().any(is_ir),
            Self::Analysis => analysis::heading(output).is_some(),
            Self::Assembly => assembly::has_function(output),
        }
    }
}
