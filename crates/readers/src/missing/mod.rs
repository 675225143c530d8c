//! A function that was printed without the rest of its module, or IR from which a viewer has filtered lines.

mod declarations;
mod references;

use crate::text::counted;

pub struct Completed {
    pub text: String,
    /// Each change, as a phrase in the past tense.
    pub done: Vec<String>,
}

pub fn complete(text: &str) -> Completed {
    let (mut text, removed) = references::remove_dangling(text);
    let declarations = declarations::of_undeclared(&text);
    let mut done = Vec::new();
    if !declarations.is_empty() {
        done.push(format!("wrote {} from the uses", counted(declarations.len(), "missing declaration")));
        text += if text.ends_with('\n') { "\n" } else { "\n\n" };
        text.extend(declarations.iter().flat_map(|line| [line, "\n"]));
    }
    if removed > 0 {
        done.push(format!("removed {} to missing metadata or attributes", counted(removed, "reference")));
    }
    Completed { text, done }
}
