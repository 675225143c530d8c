//! The fewest edits that turn a line into a pattern, where a pattern is bytes and holes that take any text.

use std::ops::Range;

/// The cost of a byte of the pattern that the line lacks or has changed. A byte in a hole costs 1, which
/// only breaks ties.
const LOST: u32 = 1 << 12;
/// A byte that only the line has costs less: a new flag or attribute is the commonest change of all.
const ADDED: u32 = LOST / 6;
/// Starting a run of edits costs extra, which keeps a word in one piece.
const NEW_RUN: u32 = LOST;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Byte(u8),
    Hole,
}

/// Symbols and the stretch of the line that they line up with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    pub symbols: Range<usize>,
    pub text: Range<usize>,
    pub relation: Relation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Same,
    Differs,
    Hole,
}

/// The cheapest ways to reach one cell of the table: by an edit, and otherwise.
#[derive(Clone, Copy)]
struct Cell {
    edited: u32,
    clean: u32,
}

impl Cell {
    const UNREACHED: u32 = u32::MAX / 2;

    fn best(self) -> u32 {
        self.edited.min(self.clean)
    }

    fn after_edit(self, cost: u32) -> u32 {
        self.edited.min(self.clean + NEW_RUN) + cost
    }
}

/// In order. Unless `is_whole_line`, text before the first pairing and after the last is free.
pub fn align(
    symbols: &[Symbol],
    line: &[u8],
    is_whole_line: bool,
    same: impl Fn(u8, u8) -> bool,
) -> Vec<Pairing> {
    let width = line.len() + 1;
    let mut table =
        vec![Cell { edited: Cell::UNREACHED, clean: Cell::UNREACHED }; (symbols.len() + 1) * width];
    table[0].clean = 0;
    for column in 1..width {
        match is_whole_line {
            true => table[column].edited = table[column - 1].after_edit(ADDED),
            false => table[column].clean = 0,
        }
    }
    for (row, &symbol) in symbols.iter().enumerate() {
        let (above, here) = table[row * width..].split_at_mut(width);
        for column in 0..width {
            let before = column.checked_sub(1);
            let Symbol::Byte(byte) = symbol else {
                here[column].clean =
                    above[column].best().min(before.map_or(u32::MAX, |before| here[before].clean + 1));
                continue;
            };
            here[column].edited = above[column].after_edit(LOST);
            if let Some(before) = before {
                here[column].edited = here[column]
                    .edited
                    .min(above[before].after_edit(LOST))
                    .min(here[before].after_edit(ADDED));
                if same(byte, line[before]) {
                    here[column].clean = above[before].best();
                }
            }
        }
    }
    let last_row = &table[symbols.len() * width..];
    let cheapest = (0..width).min_by_key(|&column| last_row[column].best());
    let end = cheapest.filter(|_| !is_whole_line).unwrap_or(line.len());
    trace(symbols, |row, column| table[row * width + column], end)
}

/// Walks back from the last row to where the alignment began.
fn trace(symbols: &[Symbol], cell: impl Fn(usize, usize) -> Cell, end: usize) -> Vec<Pairing> {
    let mut pairings: Vec<Pairing> = Vec::new();
    let (mut row, mut column) = (symbols.len(), end);
    let mut is_edited = cell(row, column).edited < cell(row, column).clean;
    while row > 0 || is_edited {
        let here = cell(row, column);
        let (relation, (up, left)) = if is_edited {
            let leads_here = |&(up, left): &(usize, usize)| {
                up <= row && left <= column && cell(row - up, column - left).after_edit(LOST) == here.edited
            };
            (Relation::Differs, [(1, 1), (1, 0)].into_iter().find(leads_here).unwrap_or((0, 1)))
        } else if symbols[row - 1] == Symbol::Hole {
            (Relation::Hole, if cell(row - 1, column).best() == here.clean { (1, 0) } else { (0, 1) })
        } else {
            (Relation::Same, (1, 1))
        };
        match pairings.last_mut() {
            Some(last) if last.relation == relation => {
                (last.symbols.start, last.text.start) = (row - up, column - left)
            }
            _ => pairings.push(Pairing { symbols: row - up..row, text: column - left..column, relation }),
        }
        (row, column) = (row - up, column - left);
        let Cell { edited, clean } = cell(row, column);
        is_edited = match relation {
            Relation::Differs => edited <= clean + NEW_RUN,
            Relation::Hole if up == 0 => false,
            _ => edited < clean,
        };
    }
    pairings.reverse();
    pairings
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line, with differences in brackets and holes in braces. In the pattern, `*` is a hole.
    fn marked(pattern: &str, line: &str, is_whole_line: bool) -> String {
        let symbols: Vec<_> =
            pattern.bytes().map(|b| if b == b'*' { Symbol::Hole } else { Symbol::Byte(b) }).collect();
        let pairings = align(&symbols, line.as_bytes(), is_whole_line, |a, b| a == b);
        let mark = |pairing: Pairing| match (pairing.relation, &line[pairing.text]) {
            (Relation::Same, text) => text.to_owned(),
            (Relation::Differs, text) => format!("[{text}]"),
            (Relation::Hole, text) => format!("{{{text}}}"),
        };
        pairings.into_iter().map(mark).collect()
    }

    #[test]
    fn edits_are_few_and_stay_together() {
        assert_eq!(marked("= udiv *, 1", "%a = sdiv i32 %b, 1 ; c", false), "= [s]div {i32 %b}, 1");
        assert_eq!(marked("load i32, ptr", "load volatile i32, ptr", false), "load[ volatile] i32, ptr");
        assert_eq!(marked("s0, s1", "s0 s1", false), "s0[] s1");
        assert_eq!(marked("ret", "a ret b", true), "[a ]ret[ b]");
    }
}
