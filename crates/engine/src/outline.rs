//! The functions of Before and After, each with its verdict and whether the passes changed it.

use irpad_language::{self as language, Outline};
use irpad_protocol::outline::Definition;
use irpad_protocol::permalink::Work;
use irpad_protocol::place::Lines;
use irpad_protocol::reading::Style;
use irpad_protocol::report::Status;
use rustc_hash::FxHashMap;

use crate::memory::Memory;
use crate::places::Places;
use crate::{Missing, matches, origins};

/// Those of Before in their order, and then those that only After has.
pub fn definitions(memory: &mut Memory, work: &Work) -> Result<Vec<Definition>, Missing> {
    let after = origins::after(memory, work, Style { diff: true, terse: false })?;
    let reading = after.map(|after| after.reading).unwrap_or_default();
    let mut touched = [reading.changed, reading.removed.iter().map(|(above, _)| *above).collect()].concat();
    touched.sort_unstable();
    let is_touched = |Lines { first, last }: Lines| {
        touched
            .get(touched.partition_point(|&line| line < first as usize))
            .is_some_and(|&line| line <= last as usize)
    };
    let statuses: FxHashMap<u32, Status> =
        memory.report(work)?.directives.iter().map(|it| (it.line, it.status)).collect();

    let test = memory.test(work)?;
    let outline = Outline::new(test.text);
    let mut worst = FxHashMap::<u32, Status>::default();
    for check in language::checks(&outline, &matches::matches(&test)) {
        let line = |offset: usize| test.places.line(offset as u32);
        if let Some((owner, &status)) = check.owner.zip(statuses.get(&line(check.range().start))) {
            worst.entry(line(owner)).and_modify(|old| *old = status.max(*old)).or_insert(status);
        }
    }

    let output = String::from_utf8_lossy(test.output().unwrap_or_default());
    let made = functions(&Outline::new(&output), &Places::new(output.as_bytes()));
    let mut unpaired: FxHashMap<&str, Lines> = made.iter().copied().collect();
    let mut all = Vec::new();
    for (name, lines) in functions(&outline, &test.places) {
        let after = unpaired.remove(name);
        let is_changed = after.map_or(!made.is_empty(), is_touched);
        all.push(definition(name, [Some(lines), after], worst.get(&lines.first).copied(), is_changed));
    }
    let new = made.iter().filter(|(name, _)| unpaired.contains_key(name));
    all.extend(new.map(|&(name, lines)| definition(name, [None, Some(lines)], None, true)));
    Ok(all)
}

fn functions<'a>(outline: &Outline<'a>, places: &Places) -> Vec<(&'a str, Lines)> {
    let definitions = language::top_level(outline).into_iter().filter(|item| item.is_definition);
    definitions.filter_map(|item| Some((item.name?, places.lines(item.span)))).collect()
}

fn definition(name: &str, lines: [Option<Lines>; 2], status: Option<Status>, is_changed: bool) -> Definition {
    let lines = lines.map(|lines| lines.map(|lines| lines.first));
    Definition {
        name: name.into(),
        demangled: demangled(name[1..].trim_matches('"')),
        lines,
        status,
        is_changed,
    }
}

/// Rust's older names are valid for C++ too, where they would keep their hash.
fn demangled(symbol: &str) -> Option<String> {
    let of_rust = rustc_demangle::try_demangle(symbol).ok().map(|name| format!("{name:#}"));
    // The library reads a plain `f` or `i` as a type.
    let of_cpp =
        || cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with('_'))?.demangle().ok();
    of_rust.or_else(of_cpp)
}
