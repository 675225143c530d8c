//! Which lines of two listings are the same thing, where no pass has said so.
//!
//! Globals are matched by name. `body` reads a function from its printed lines, so that a dump or the IR of another
//! version of LLVM will do, and `pairing` matches its blocks and values. What is in doubt stays without a partner.

mod body;
mod pairing;

use rustc_hash::FxHashMap;

use self::body::Body;
pub use self::body::continues_instruction;
use super::listing::{Line, Listing};

/// For each new line that starts a global, a block or an instruction: the old line that does.
pub fn partners(old: &Listing, new: &Listing) -> Vec<Option<usize>> {
    let mut partners = vec![None; new.lines.len()];
    let old_globals = globals(old);
    for (name, new_line) in globals(new) {
        let (Some(new_line), Some(&Some(old_line))) = (new_line, old_globals.get(name)) else { continue };
        partners[new_line] = Some(old_line);
        let (Some(was), Some(now)) = (Body::read(old, old_line), Body::read(new, new_line)) else { continue };
        for (old_node, new_node) in pairing::pairs(&was, &now) {
            if let Some(line) = now.nodes[new_node].line {
                partners[line] = Some(was.nodes[old_node].line.unwrap_or(old_line));
            }
        }
    }
    partners
}

/// The line of each name, unless there are several, as in a series of dumps.
fn globals<'a>(listing: &Listing<'a>) -> FxHashMap<&'a str, Option<usize>> {
    let mut globals = FxHashMap::default();
    for (index, line) in listing.lines.iter().enumerate() {
        if let Some(name) = global_name(line) {
            globals.entry(name).and_modify(|line| *line = None).or_insert(Some(index));
        }
    }
    // A number goes to the next global when one is removed.
    let is_numbered = |name: &str| super::tokens::is_number(&name[1..]);
    globals.retain(|name, _| !is_numbered(name));
    globals
}

fn global_name<'a>(line: &Line<'a>) -> Option<&'a str> {
    let is_global = ["@", "define ", "declare "].iter().any(|start| line.text.starts_with(start));
    is_global.then(|| line.words().find(|word| word.starts_with('@')))?
}
