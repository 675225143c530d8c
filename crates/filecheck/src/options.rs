use irpad_regex::Case;

/// The flags that decide what the checks mean.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// None means `CHECK`.
    pub check_prefixes: Vec<String>,
    /// None means `COM` and `RUN`.
    pub comment_prefixes: Vec<String>,
    pub implicit_nots: Vec<String>,
    /// `NAME=text` or `#NAME=expression`.
    pub defines: Vec<String>,
    pub allow_dag_overlap: bool,
    pub allow_unused_prefixes: bool,
    pub ignore_case: bool,
    pub match_full_lines: bool,
    pub strict_whitespace: bool,
    /// Whether each `CHECK-LABEL` forgets the variables whose names do not start with `$`.
    pub scope_variables: bool,
}

impl Options {
    /// The check prefixes in force.
    pub fn checks(&self) -> Vec<&str> {
        given_or(&self.check_prefixes, &["CHECK"])
    }

    pub(crate) fn comments(&self) -> Vec<&str> {
        given_or(&self.comment_prefixes, &["COM", "RUN"])
    }

    pub(crate) fn case(&self) -> Case {
        if self.ignore_case { Case::Ignore } else { Case::Exact }
    }

    /// Whether the blanks around a pattern are part of it.
    pub(crate) fn keeps_margins(&self) -> bool {
        self.strict_whitespace && self.match_full_lines
    }
}

fn given_or<'a>(given: &'a [String], defaults: &[&'a str]) -> Vec<&'a str> {
    if given.is_empty() { defaults.to_vec() } else { given.iter().map(String::as_str).collect() }
}
