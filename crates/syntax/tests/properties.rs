//! Seeded damage to the project's file tests.

use std::path::Path;

use irpad_ir::intrinsics::Catalog;
use irpad_source::LineIndex;
use irpad_syntax::{ParseOptions, parse, print};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

/// The IR of each file test, without its comments.
fn seeds() -> Vec<String> {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries(Path::new("../../tests")).flat_map(|topic| entries(&topic)).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    paths.sort();
    let code = |text: String| {
        text.lines().filter(|line| !line.trim().starts_with(';')).collect::<Vec<_>>().join("\n")
    };
    paths.iter().map(|path| code(std::fs::read_to_string(path).unwrap())).collect()
}

/// What `opt -S` prints, if the text is valid.
fn reprint(text: &[u8]) -> Option<String> {
    let mut parsed = parse(text, &ParseOptions::new("", &Catalog::default()));
    if !parsed.has_errors() {
        parsed.diagnostics.extend(irpad_ir::verify(&mut parsed.module));
    }
    let index = LineIndex::new(text);
    for diagnostic in &parsed.diagnostics {
        assert!(diagnostic.render("", &index).starts_with(':') && diagnostic.span.end as usize <= text.len());
    }
    (!parsed.has_errors()).then(|| print(&parsed.module))
}

/// The order of predecessors follows that of the text, so a second reading may change it, as in LLVM.
fn without_predecessors(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(|line| line.split("; preds").next().unwrap())
}

fn check(text: &[u8]) -> bool {
    let Some(first) = reprint(text) else { return false };
    let second =
        reprint(first.as_bytes()).unwrap_or_else(|| panic!("this output does not read back:\n{first}"));
    without_predecessors(&first).zip(without_predecessors(&second)).for_each(|(a, b)| assert_eq!(a, b));
    assert_eq!(first.lines().count(), second.lines().count());
    assert_eq!(reprint(second.as_bytes()).as_ref(), Some(&second));
    true
}

#[test]
fn printing_is_stable() {
    assert!(seeds().iter().filter(|seed| check(seed.as_bytes())).count() >= 15);
}

/// Deletes, copies or swaps pieces of the text.
fn rearrange(text: &str, ends_piece: fn(char) -> bool, edits: &[(u8, Index, Index)]) -> String {
    let mut pieces: Vec<&str> = text.split_inclusive(ends_piece).chain([""]).collect();
    for (edit, first, second) in edits {
        let (first, second) = (first.index(pieces.len()), second.index(pieces.len()));
        match edit {
            0 => pieces[first] = "",
            1 => pieces[first] = pieces[second],
            2 => pieces.insert(first, pieces[second]),
            _ => pieces.swap(first, second),
        }
    }
    pieces.concat()
}

fn edits() -> impl Strategy<Value = Vec<(u8, Index, Index)>> {
    prop::collection::vec((0..4u8, any::<Index>(), any::<Index>()), 1..3)
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(22), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn a_cut_file_is_refused_or_stable(text in select(seeds()), end: Index) {
        check(&text.as_bytes()[..end.index(text.len() + 1)]);
    }

    #[test]
    fn a_file_with_a_changed_byte_is_refused_or_stable(text in select(seeds()), at: Index, byte: u8) {
        let mut text = [text.as_bytes(), b"\n"].concat();
        *at.get_mut(&mut text) = byte;
        check(&text);
    }

    #[test]
    fn a_file_with_moved_words_is_refused_or_stable(text in select(seeds()), edits in edits()) {
        check(rearrange(&text, |c| " \n(".contains(c), &edits).as_bytes());
    }

    #[test]
    fn a_file_with_moved_lines_is_refused_or_stable(text in select(seeds()), edits in edits()) {
        check(rearrange(&text, |c| c == '\n', &edits).as_bytes());
    }
}
