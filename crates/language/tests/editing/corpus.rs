//! What must hold for any text, tried on the project's file tests, or on the folder that `IRPAD_CORPUS` names.

use std::path::PathBuf;

use irpad_ir::intrinsics::Catalog;
use irpad_language::glossary::Topic;
use irpad_language::{Outline, complete, folds, format, hover, occurrences, rename, renumber};
use irpad_syntax::{ParseOptions, parse};

use crate::{apply, printed};

/// Lists each file for which the check gives a complaint.
fn check_each(check: impl Fn(&str) -> Option<String>) {
    let mut pending = vec![PathBuf::from(std::env::var_os("IRPAD_CORPUS").unwrap_or("../../tests".into()))];
    let (mut count, mut complaints) = (0, Vec::new());
    while let Some(path) = pending.pop() {
        pending.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        if path.extension().is_some_and(|extension| extension == "ll")
            && let Ok(text) = std::fs::read_to_string(&path)
        {
            count += 1;
            complaints.extend(check(&text).map(|complaint| format!("{}: {complaint}", path.display())));
        }
    }
    assert!(count > 0 && complaints.is_empty(), "of {count} files:\n{}", complaints.join("\n"));
}

fn difference(what: &str, expected: &str, actual: &str) -> Option<String> {
    let pair = expected.lines().zip(actual.lines()).find(|(expected, actual)| expected != actual);
    (expected != actual).then(|| format!("{what}: {pair:.200?}"))
}

fn formatted(text: &str) -> String {
    apply(text, &format(text).unwrap_or_default())
}

fn renumbered(text: &str) -> String {
    apply(text, &renumber(&Outline::new(text)))
}

#[test]
fn formatting_and_renumbering_keep_the_module_and_leave_llvms_own_text_alone() {
    check_each(|text| {
        let once = formatted(text);
        let without_blanks = |text: &str| text.replace([' ', '\t'], "");
        let of_text = difference("formatted twice", &once, &formatted(&once))
            .or_else(|| difference("more than blanks", &without_blanks(text), &without_blanks(&once)));
        let Ok(module) = printed(text) else { return of_text };
        let keeps =
            |what, text: &str| difference(what, &module, &printed(text).unwrap_or_else(|error| error));
        // LLVM leaves a stray space after an empty phi, and after AVR's conventions.
        let tidy = module.replace(" \n", "\n").replace("cc  ", "cc ");
        of_text
            .or_else(|| keeps("formatted", &once))
            .or_else(|| keeps("renumbered", &renumbered(text)))
            .or_else(|| difference("printed and formatted", &tidy, &formatted(&tidy)))
            .or_else(|| difference("printed and renumbered", &module, &renumbered(&module)))
    });
}

#[test]
fn every_opcode_that_the_parser_meets_is_explained() {
    check_each(|text| {
        let module = parse(text.as_bytes(), &ParseOptions::new("", &Catalog::default())).module;
        let insts = module.definitions().flat_map(|function| module.function_insts(function));
        let mut opcodes = insts.map(|inst| module[inst].op.keyword());
        opcodes.find(|opcode| !Topic::Instruction.has(opcode)).map(String::from)
    });
}

/// A few offsets, spread over those at which a pattern stands.
fn spread(text: &str, pattern: &[char], count: usize) -> Vec<usize> {
    let all: Vec<_> = text.match_indices(pattern).map(|(offset, _)| offset).collect();
    all.iter().copied().step_by(all.len() / count + 1).collect()
}

#[test]
fn a_renamed_text_is_still_valid() {
    check_each(|text| {
        let (module, outline) = (printed(text).ok()?, Outline::new(text));
        spread(text, &['%'], 4).into_iter().find_map(|offset| {
            let edits = rename(&outline, offset, "fresh name", &[]).ok()?.edits;
            match printed(&apply(text, &edits)) {
                Ok(renamed) if renamed.lines().count() == module.lines().count() => None,
                other => Some(format!("at {offset}: {:?}", other.err())),
            }
        })
    });
}

#[test]
fn any_question_about_an_unfinished_text_is_answered() {
    let catalog = Catalog::default();
    check_each(|text| {
        for offset in spread(text, &['%', '@', '(', ' ', '{', '"', ':', '!', '['], 6) {
            let rest = text[offset..].find('\n').map_or("", |length| &text[offset + length..]);
            for unfinished in [text[..=offset].to_owned(), [&text[..=offset], rest].concat()] {
                let outline = Outline::new(&unfinished);
                _ = (complete(&outline, offset + 1, true, &catalog), hover(&outline, offset, &catalog));
                _ = (occurrences(&outline, offset), rename(&outline, offset, "x", &[]), renumber(&outline));
                _ = (folds(&outline), apply(&unfinished, &format(&unfinished).unwrap_or_default()));
            }
        }
        None
    });
}
