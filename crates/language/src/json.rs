//! The page's questions and their answers, as `www/src/editing/service.ts` describes them. Offsets count UTF-16 units.

use irpad_ir::intrinsics::{Catalog, Lookup};
use irpad_source::{Fix, LineIndex, Span};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::glossary::MANUALS;
use crate::{Completions, Hover, Matches, Outline, Renamed};

#[derive(Deserialize)]
struct Question {
    kind: Kind,
    /// Absent if the question is about the test.
    text: Option<String>,
    #[serde(default)]
    at: usize,
    #[serde(default)]
    explicit: bool,
    #[serde(default)]
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Hover,
    Complete,
    Occurrences,
    Folds,
    Renamable,
    Rename,
    Renumber,
    Format,
}

/// The table of a target's intrinsics that the answer needs, and the catalog lacks.
#[derive(Debug)]
pub struct MissingTable(pub &'static str);

/// Whether the answer depends on where the test's checks match.
pub fn needs_matches(question: &str) -> bool {
    matches!(serde_json::from_str(question), Ok(Question { kind: Kind::Rename, text: None, .. }))
}

pub fn answer(
    question: &str,
    test: &str,
    runs: &[Matches],
    catalog: &Catalog,
) -> Result<String, MissingTable> {
    let Ok(question) = serde_json::from_str::<Question>(question) else { return Ok(Value::Null.to_string()) };
    let text = question.text.as_deref().unwrap_or(test);
    let (outline, at) = (&Outline::new(text), byte_offset(text, question.at));
    let page = Page(LineIndex::new(text.as_bytes()));
    let refused = |reason| json!({ "refusal": reason });
    let answer = match question.kind {
        Kind::Hover => crate::hover(outline, at, catalog).map(|hover| page.hover(hover)).into(),
        Kind::Complete => {
            let callee = text[outline.line(at).start..at].rsplit_once('@').map_or("", |(_, name)| name);
            if let Lookup::NotLoaded(target) = catalog.lookup(callee) {
                return Err(MissingTable(target));
            }
            crate::complete(outline, at, question.explicit, catalog).map(|found| page.completions(found)).into()
        }
        Kind::Occurrences => Value::from(crate::occurrences(outline, at).map(|found| {
            json!({ "definition": found.definition.map(|span| page.range(span)), "uses": page.ranges(&found.uses) })
        })),
        Kind::Folds => crate::folds(outline).iter().map(|fold| json!([page.range(fold.span), fold.kind])).collect(),
        Kind::Renamable => crate::renamable(outline, at).map_or_else(refused, |span| json!({ "range": page.range(span) })),
        Kind::Rename => crate::rename(outline, at, &question.name, runs).map_or_else(refused, |Renamed { edits, in_directives }| {
            json!({ "edits": page.edits(&edits), "inDirectives": in_directives })
        }),
        Kind::Renumber => page.edits(&crate::renumber(outline)),
        Kind::Format => page.edits(&crate::format(text).unwrap_or_default()),
    };
    Ok(answer.to_string())
}

fn byte_offset(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let reaches = |(_, c): &(usize, char)| {
        passed += c.len_utf16();
        passed > units
    };
    text.char_indices().find(reaches).map_or(text.len(), |(offset, _)| offset)
}

struct Page<'a>(LineIndex<'a>);

impl Page<'_> {
    fn range(&self, span: Span) -> [u32; 2] {
        [span.start, span.end].map(|offset| self.0.utf16_offset(offset))
    }

    fn ranges(&self, spans: &[Span]) -> Vec<[u32; 2]> {
        spans.iter().map(|&span| self.range(span)).collect()
    }

    fn edits(&self, edits: &[Fix]) -> Value {
        edits.iter().map(|edit| json!([self.range(edit.span), edit.replacement])).collect()
    }

    fn hover(&self, Hover { span, title, about, definition, text, link }: Hover) -> Value {
        let link = link.map(|page| {
            let manual = page.split(['/', '.']).take_while(|part| !part.starts_with("html")).last();
            json!({ "manual": manual, "url": format!("{MANUALS}{page}") })
        });
        let range = self.range(span);
        json!({ "range": range, "title": title, "about": about, "definition": definition, "text": text, "link": link })
    }

    fn completions(&self, Completions { from, items, is_whole }: Completions) -> Value {
        json!({ "from": self.0.utf16_offset(from as u32), "items": items, "isWhole": is_whole })
    }
}
