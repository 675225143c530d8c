//! The regex parser, compiler and matcher.

use irpad_regex::{Case, Matcher, Regex, escape};
use irpad_source::Fuel;

/// Far less than FileCheck gives, so that a slow pattern costs the fuzzer little.
const FUEL: u64 = 20_000;

/// The first line is the pattern, and the rest is the text.
pub fn fuzz(bytes: &[u8]) {
    let Some((pattern, text)) = crate::split(bytes, b'\n') else { return };
    let mut matcher = Matcher::default();
    let mut find = |regex: &Regex| matcher.find(regex, text, &mut Fuel::new(FUEL));
    for case in [Case::Exact, Case::Ignore] {
        let Ok(regex) = Regex::new(pattern, case) else { return };
        let Ok(found) = find(&regex) else { return };

        // An element that takes no byte changes no match, but in front it keeps the search from skipping ahead.
        let nothing = Regex::new(b"[^\0-\x7f\x80-\xff]?", case).expect("a valid pattern");
        let answers = [[&nothing, &regex], [&regex, &nothing]].map(|parts| {
            let mut joined = Regex::empty(case);
            parts.into_iter().for_each(|part| joined.push(part));
            find(&joined)
        });
        if let [Ok(slow), Ok(quick)] = answers {
            assert_eq!(slow, quick, "a shortcut changes the match");
        }

        let Some(found) = found.filter(|found| !found.is_empty()) else { continue };
        let mut literal = Vec::new();
        escape(&text[found.clone()], &mut literal);
        if let Ok(Ok(again)) = Regex::new(&literal, case).map(|literal| find(&literal)) {
            assert!(again.is_some_and(|again| again.start <= found.start && again.len() == found.len()));
        }
    }
}
