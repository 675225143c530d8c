//! An editor's questions, put to `irpad_language`, and its answers in the page's terms.

use irpad_ir::intrinsics::{Catalog, Lookup};
use irpad_language::glossary::MANUALS;
use irpad_language::{self as language, Outline};
use irpad_protocol::editing::{Completions, Fold, Help, Hover, Occurrences, Question, Renamed};
use irpad_protocol::place::byte_offset;
use irpad_source::{Fix, Span};

use crate::places::Places;
use crate::test::Test;
use crate::{Missing, matches};

/// Renaming follows the test's checks to where they match.
pub fn needs_run(question: &Question) -> bool {
    matches!(question, Question::Rename { .. })
}

/// `test` is the run of the text, if it has one and the question needs it.
pub fn help(
    question: &Question,
    text: &str,
    test: Option<&Test>,
    catalog: &Catalog,
) -> Result<Help, Missing> {
    let (outline, places) = (&Outline::new(text), &Places::new(text.as_bytes()));
    let offset = |at: &u32| byte_offset(text, *at);
    let edits = |fixes: Vec<Fix>| fixes.iter().map(|fix| places.edit(fix)).collect();
    Ok(match question {
        Question::Hover { at } => {
            Help::Hover(language::hover(outline, offset(at), catalog).map(|found| hover(found, places)))
        }
        Question::Complete { at, is_explicit } => {
            require_table(&text[..offset(at)], catalog)?;
            Help::Complete(language::complete(outline, offset(at), *is_explicit, catalog).map(|found| {
                Completions {
                    from: places.range(Span::at(found.from)).from,
                    items: found.items,
                    is_whole: found.is_whole,
                }
            }))
        }
        Question::Occurrences { at } => {
            Help::Occurrences(language::occurrences(outline, offset(at)).map(|found| Occurrences {
                definition: found.definition.map(|span| places.range(span)),
                uses: found.uses.iter().map(|&span| places.range(span)).collect(),
            }))
        }
        Question::Folds {} => {
            let fold = |fold: language::Fold| Fold { range: places.range(fold.span), kind: fold.kind };
            Help::Folds(language::folds(outline).into_iter().map(fold).collect())
        }
        Question::Renamable { at } => {
            Help::Renamable(language::renamable(outline, offset(at)).map(|span| places.range(span)))
        }
        Question::Rename { at, name } => {
            let runs = test.map(matches::matches).unwrap_or_default();
            let renamed = language::rename(outline, offset(at), name, &runs);
            Help::Rename(
                renamed.map(|done| Renamed { edits: edits(done.edits), in_directives: done.in_directives }),
            )
        }
        Question::Renumber {} => Help::Renumber(edits(language::renumber(outline))),
        Question::Format {} => Help::Format(language::format(text).map(edits)),
    })
}

fn hover(found: language::Hover, places: &Places) -> Hover {
    let language::Hover { span, title, about, definition, text, link } = found;
    let link = link.map(|page| {
        let manual = page.split(['/', '.']).take_while(|part| !part.starts_with("html")).last();
        (manual.unwrap_or_default().to_owned(), format!("{MANUALS}{page}"))
    });
    Hover { range: places.range(span), title, about, definition, text, link }
}

/// Fails if the text before the cursor ends in the name of an intrinsic whose table is not loaded.
fn require_table(typed: &str, catalog: &Catalog) -> Result<(), Missing> {
    let line = typed.rsplit('\n').next().unwrap_or_default();
    match catalog.lookup(line.rsplit_once('@').map_or("", |(_, name)| name)) {
        Lookup::NotLoaded(target) => Err(Missing::Table(target)),
        _ => Ok(()),
    }
}
