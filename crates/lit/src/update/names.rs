//! Keeps the names of variables from the checks being replaced, so that a small change gives a small diff.
//!
//! Old and new lines are lined up with their undecided names blanked. The largest set of pairs that agree on a
//! renaming is adopted, and the stretches between those pairs are tried again with what is then known.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use irpad_source::Fuel;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many rival renamings are followed. Real tests have a handful.
const MAX_RIVALS: usize = 32;
/// How many lines may be lined up again after the first round. Past that, fewer names are kept.
const MAX_RETRIED_LINES: usize = 50_000;

/// A line with its variables taken out.
pub struct Shape {
    text: String,
    names: Vec<String>,
}

impl Shape {
    pub fn new(line: &str, holes: impl Iterator<Item = Range<usize>>, names: Vec<String>) -> Self {
        let (mut text, mut done) = (String::new(), 0);
        for hole in holes {
            text.extend([&line[done..hole.start], "[[]]"]);
            done = hole.end;
        }
        Self { text: (text + &line[done..]).trim().into(), names }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn of_check(check: &str) -> Self {
        let (holes, names): (Vec<_>, _) =
            variables_in(check).map(|(range, name)| (range, name.to_owned())).unzip();
        Self::new(check, holes.into_iter(), names)
    }
}

/// Each `[[NAME]]` and `[[NAME:…]]` in a check.
pub fn variables_in(check: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = done + check[done..].find("[[")?;
        done = start + check[start..].find("]]")? + 2;
        Some((start..done, check[start + 2..done - 2].split(':').next()?))
    })
    .filter(|(_, name)| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

/// New names to old ones, no two alike.
#[derive(Default)]
struct Renaming<'a> {
    names: FxHashMap<&'a str, &'a str>,
    taken: FxHashSet<&'a str>,
}

impl<'a> Renaming<'a> {
    fn allows(&self, new: &str, old: &str) -> bool {
        self.names.get(new).map_or_else(|| !self.taken.contains(old), |known| *known == old)
    }

    fn add(&mut self, new: &'a str, old: &'a str) {
        self.names.insert(new, old);
        self.taken.insert(old);
    }

    fn add_all(&mut self, other: &Self) {
        other.names.iter().for_each(|(new, old)| self.add(new, old));
    }

    /// What pairing two lines would add, unless that contradicts itself or what is settled.
    fn implied_by(&self, old: &'a Shape, new: &'a Shape) -> Option<Self> {
        let mut implied = Self::default();
        for (new, old) in new.names.iter().zip(&old.names) {
            (self.allows(new, old) && implied.allows(new, old)).then(|| implied.add(new, old))?;
        }
        Some(implied)
    }

    /// Pairs of lines that are alike as far as names are settled, in order.
    fn line_up(&self, old: &[Shape], new: &[Shape]) -> Vec<(usize, usize)> {
        let mut input = InternedInput::default();
        let old_name = |name: &String| self.taken.get(name.as_str()).copied();
        let new_name = |name: &String| self.names.get(name.as_str()).copied();
        input.update_before(
            old.iter().map(|line| (&*line.text, line.names.iter().map(old_name).collect::<Vec<_>>())),
        );
        input.update_after(
            new.iter().map(|line| (&*line.text, line.names.iter().map(new_name).collect::<Vec<_>>())),
        );
        let diff = Diff::compute(Algorithm::Myers, &input);
        let kept_old = (0..old.len()).filter(|&line| !diff.is_removed(line as u32));
        kept_old.zip((0..new.len()).filter(|&line| !diff.is_added(line as u32))).collect()
    }

    /// Adopts the renaming that most pairs of lines agree on, and gives those pairs.
    fn adopt_best(&mut self, old: &'a [Shape], new: &'a [Shape]) -> Vec<(usize, usize)> {
        let mut rivals: Vec<(Self, Vec<(usize, usize)>)> = Vec::new();
        for pair in self.line_up(old, new) {
            let Some(implied) = self.implied_by(&old[pair.0], &new[pair.1]) else { continue };
            let agrees =
                |(rival, _): &(Self, _)| implied.names.iter().all(|(new, old)| rival.allows(new, old));
            match rivals.iter().position(agrees) {
                Some(at) => {
                    rivals[at].0.add_all(&implied);
                    rivals[at].1.push(pair);
                }
                None if rivals.len() < MAX_RIVALS => rivals.push((implied, vec![pair])),
                None => {}
            }
        }
        let (best, pairs) = rivals.into_iter().rev().max_by_key(|(_, pairs)| pairs.len()).unwrap_or_default();
        self.add_all(&best);
        pairs
    }
}

/// The name to write for each name in `new`. Those in `fixed` are already written, and stay.
pub fn choose(old: &[Shape], new: &[Shape], fixed: FxHashSet<String>) -> FxHashMap<String, String> {
    let mut renaming = Renaming::default();
    fixed.iter().for_each(|name| renaming.add(name, name));
    let mut stretches = vec![(old, new)];
    let mut fuel = Fuel::new((old.len() + new.len() + MAX_RETRIED_LINES) as u64);
    while let Some((mut old, mut new)) = stretches.pop() {
        if old.is_empty() || new.is_empty() || fuel.burn((old.len() + new.len()) as u64).is_err() {
            continue;
        }
        let pairs = renaming.adopt_best(old, new);
        for &(in_old, in_new) in pairs.iter().rev() {
            stretches.push((&old[in_old + 1..], &new[in_new + 1..]));
            (old, new) = (&old[..in_old], &new[..in_new]);
        }
        stretches.extend((!pairs.is_empty()).then_some((old, new)));
    }
    name_the_rest(new, &renaming)
}

/// A value with no old name takes its own, or if that is in use the next number that is free.
fn name_the_rest(new: &[Shape], renaming: &Renaming) -> FxHashMap<String, String> {
    let mut taken: FxHashSet<String> = renaming.taken.iter().map(|&name| name.into()).collect();
    // For each stem, the numbers that the last search found taken. The next need not try them again.
    let mut searched = FxHashMap::<&str, Range<u64>>::default();
    let mut chosen = FxHashMap::default();
    for name in new.iter().flat_map(|line| &line.names) {
        chosen.entry(name.clone()).or_insert_with(|| {
            if let Some(&old) = renaming.names.get(name.as_str()) {
                return old.to_owned();
            } else if taken.insert(name.clone()) {
                return name.clone();
            }
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let first = name[stem.len()..].parse::<u32>().map_or(1, u64::from);
            let numbers = searched.entry(stem).or_default();
            if !numbers.contains(&first) {
                *numbers = first..first;
            }
            while !taken.insert(format!("{stem}{}", numbers.end)) {
                numbers.end += 1;
            }
            format!("{stem}{}", numbers.end)
        });
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inserted_value_does_not_renumber_the_rest() {
        let shapes = |lines: &[&str]| lines.iter().map(|line| Shape::of_check(line)).collect::<Vec<_>>();
        let old = shapes(&["[[TMP1:%.*]] = add [[X]]", "[[TMP2:%.*]] = mul [[TMP1]]", "ret [[TMP2]]"]);
        let new = shapes(&[
            "[[TMP1]] = neg [[X]]",
            "[[TMP2]] = add [[TMP1]]",
            "[[TMP3]] = mul [[TMP2]]",
            "ret [[TMP3]]",
        ]);
        let chosen = choose(&old, &new, ["X".into()].into_iter().collect());
        assert_eq!(["X", "TMP1", "TMP2", "TMP3"].map(|name| &chosen[name]), ["X", "TMP3", "TMP1", "TMP2"]);
    }
}
