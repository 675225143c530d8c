//! A pipeline as it was typed or put together in the Passes menu, made into one that `opt` takes.

use irpad_passes::{LISTED_PASSES, Level, Pass};
use irpad_toolchains::in_page;

/// What a pass can run on, the largest first.
const UNITS: [&str; 4] = ["module", "cgscc", "function", "loop"];

/// `knows_all` says that no pass exists beyond irpad's and LLVM 22's. An error is a sentence.
pub fn tidied(typed: &str, knows_all: bool) -> Result<String, String> {
    let pipeline = String::from_iter(typed.split_whitespace());
    let names = pipeline.split([',', ')']).filter_map(|piece| piece.rsplit('(').next());
    for name in names.filter(|name| knows_all && !name.is_empty() && unit_of(name).is_none()) {
        let all = crate::opt::passes();
        // A back end's passes are in no list.
        if let Some(meant) = irpad_source::nearest(name, all.iter().map(|pass| &*pass.name)) {
            return Err(format!("There is no pass {name}. Did you mean {meant}?"));
        }
    }
    let elements = elements(&pipeline).ok_or("The parentheses of this pipeline do not match.")?;
    let units = Vec::from_iter(elements.iter().map(|element| unit_of(element)));
    // The first pass decides what all run on, so passes of several kinds need their adaptors.
    if units.iter().flatten().all(|unit| Some(unit) == units.iter().flatten().next()) {
        return Ok(elements.join(","));
    }
    let adapted = Vec::from_iter(elements.iter().zip(units).map(|(element, unit)| match unit {
        Some("loop") if element.contains("licm") => (true, format!("loop-mssa({element})")),
        Some("loop") => (true, format!("loop({element})")),
        Some("cgscc") => (false, format!("cgscc({element})")),
        _ => (unit == Some("function"), element.to_string()),
    }));
    let runs = adapted.chunk_by(|one, other| one.0 == other.0).map(|run| {
        let joined = Vec::from_iter(run.iter().map(|(_, element)| &**element)).join(",");
        if run[0].0 { format!("function({joined})") } else { joined }
    });
    Ok(Vec::from_iter(runs).join(","))
}

pub fn is_pass(name: &str) -> bool {
    in_page::unit_of(name).is_some()
}

/// Where an element may stand in a pipeline.
fn unit_of(element: &str) -> Option<&'static str> {
    let own = Pass::among(&LISTED_PASSES, element).map(|pass| UNITS[pass.levels[0] as usize]);
    match element.split(['(', '<']).next() {
        Some("module" | "cgscc" | "function") => Some(UNITS[Level::Module as usize]),
        Some("loop" | "loop-mssa") => Some(UNITS[Level::Function as usize]),
        _ => own.or_else(|| in_page::unit_of(element)),
    }
}

/// Those outside all parentheses, but for empty ones.
fn elements(pipeline: &str) -> Option<Vec<&str>> {
    let (mut elements, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, sign) in pipeline.match_indices(['(', ')', ',']).chain([(pipeline.len(), ",")]) {
        match sign {
            "(" => depth += 1,
            ")" => depth = depth.checked_sub(1)?,
            _ if depth == 0 => elements.push(&pipeline[std::mem::replace(&mut start, at + 1)..at]),
            _ => {}
        }
    }
    elements.retain(|element| !element.is_empty());
    (depth == 0).then_some(elements)
}
