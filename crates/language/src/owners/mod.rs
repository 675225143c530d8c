//! Which function each check is about: the one in whose output it matched. A check that did not match, or
//! did not run, is placed by what it names and by where it stands.

mod headings;
mod placing;

use std::ops::Range;

use irpad_filecheck::Kind;
use irpad_source::Span;

use self::headings::Functions;
use crate::directives::{Directive, Directives, Head};
use crate::outline::Outline;

/// What came of one FileCheck command.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    pub prefixes: Vec<String>,
    /// What FileCheck read.
    pub output: String,
    /// The part of the test that this was made from, if that is known.
    pub source: Option<Range<usize>>,
    /// The offset of a directive in the test, and where its pattern was found in the output.
    pub found: Vec<(usize, Span)>,
    /// The same for a `NOT`, and the stretch from which its pattern is absent.
    pub absent: Vec<(usize, Span)>,
}

/// A check directive. A function is known by the offset of its `define`.
#[derive(Debug)]
pub struct Check {
    pub(crate) directive: Directive,
    /// `None` for a check of the module, such as one of a global or of attributes.
    pub owner: Option<usize>,
    /// Further functions that it matched in or, as a `NOT`, holds for.
    pub others: Vec<usize>,
    /// FileCheck's variables, by name.
    pub defines: Vec<String>,
    pub uses: Vec<String>,
}

impl Check {
    /// From its prefix to the end of its pattern.
    pub fn range(&self) -> Range<usize> {
        self.directive.name.start..self.directive.body.end
    }

    fn kind(&self) -> Option<Kind> {
        if let Head::Check { kind, .. } = self.directive.head { Some(kind) } else { None }
    }
}

/// In the order of the text. `runs` is empty if nothing ran.
pub fn checks(outline: &Outline, runs: &[Matches]) -> Vec<Check> {
    let mut directives = Directives::new(outline.text);
    directives.prefixes.extend(runs.iter().flat_map(|run| run.prefixes.iter().cloned()));
    directives.prefixes.sort();
    directives.prefixes.dedup();
    let check = |directive| {
        let (defines, uses) = directives.variables(&directive);
        Check { directive, owner: None, others: Vec::new(), defines, uses }
    };
    let mut checks: Vec<_> = directives.all().map(check).filter(|check| check.kind().is_some()).collect();

    let functions = Functions::new(outline);
    let mut has_matched = vec![false; checks.len()];
    for run in runs {
        let sections = functions.sections(&run.output, run.source.as_ref());
        let index_at = |checks: &[Check], offset| {
            let index = checks.partition_point(|check| check.range().end <= offset);
            checks.get(index).filter(|check| check.range().contains(&offset)).map(|_| index)
        };
        for &(offset, found) in &run.found {
            let (Some(index), Some(owner)) = (index_at(&checks, offset), sections.owner_at(found)) else {
                continue;
            };
            let check = &mut checks[index];
            check.others.extend(owner.filter(|_| check.owner.is_some()));
            (check.owner, has_matched[index]) = (check.owner.or(owner), true);
        }
        for &(offset, searched) in &run.absent {
            if let Some(index) = index_at(&checks, offset) {
                checks[index].others.extend(sections.within(searched));
            }
        }
    }
    placing::place_the_rest(&mut checks, &has_matched, &functions, &directives);
    checks
}
