//! In these tests `‸` marks the cursor.

mod completion;
mod corpus;
mod edits;
mod glossary;
mod hover;

use irpad_ir::intrinsics::Catalog;
use irpad_source::Fix;
use irpad_syntax::{ParseOptions, parse, print};

/// The text without the mark, and the mark's offset.
fn cursor(marked: &str) -> (String, usize) {
    (marked.replacen('‸', "", 1), marked.find('‸').expect("a cursor"))
}

fn apply(text: &str, edits: &[Fix]) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for edit in edits {
        result.extend([&text[copied..edit.span.start as usize], &edit.replacement]);
        copied = edit.span.end as usize;
    }
    result + &text[copied..]
}

/// What `opt -S` prints, or the first error.
fn printed(text: &str) -> Result<String, String> {
    let mut parsed = parse(text.as_bytes(), &ParseOptions::new("", &Catalog::complete()));
    if !parsed.has_errors() {
        parsed.diagnostics.extend(irpad_ir::verify(&mut parsed.module));
    }
    match parsed.diagnostics.iter().find(|found| found.is_error()) {
        Some(error) => Err(error.message.to_string()),
        None => Ok(print(&parsed.module)),
    }
}
