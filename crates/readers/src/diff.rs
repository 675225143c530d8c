//! A unified diff, with or without its headings. Its two sides become Before and After.

use irpad_protocol::pasted::Interpretation;
use irpad_protocol::permalink::Work;

use crate::as_test;
use crate::text::{counted, run_lines, split_number, starts_entity};

#[derive(Default)]
struct Sides {
    name: String,
    old: String,
    new: String,
    /// How many `RUN:` lines its hunks show.
    run_lines: usize,
}

pub fn read(text: &str) -> Option<Interpretation> {
    let mut files = with_headings(text);
    if files.is_empty() {
        files.push(bare(text)?);
    }
    // A test may hold a diff as its data.
    if files.iter().map(|file| file.run_lines).sum::<usize>() < run_lines(text) {
        return None;
    }
    let has_ir = |file: &Sides| {
        let is_ir = |line: &str| starts_entity(line) || line.trim_start().starts_with('%');
        file.name.ends_with(".ll") || file.old.lines().chain(file.new.lines()).any(is_ir)
    };
    let Sides { name, old, new, .. } = files.swap_remove(files.iter().position(has_ir)?);
    let others = match files.len() {
        0 => String::new(),
        count => format!(" That is {name}; {} left out.", counted(count, "other file")),
    };
    Some(match (old.is_empty(), new.is_empty()) {
        (true, _) => as_test(format!("Took the file that the diff adds.{others}"), new),
        (_, true) => as_test(format!("Took the file that the diff removes.{others}"), old),
        _ => Interpretation {
            note: format!("Put the diff's old side in Before, and its new side in After.{others}"),
            work: Some(Work { after: Some(new), ..Work::new(old) }),
        },
    })
}

fn with_headings(text: &str) -> Vec<Sides> {
    let (mut files, mut name, mut lines) = (Vec::<Sides>::new(), None, text.lines().peekable());
    while let Some(line) = lines.next() {
        if let Some(path) = line.strip_prefix("+++ ") {
            name = path.split('\t').next();
        }
        let Some([mut old, mut new]) = hunk_lengths(line) else { continue };
        if name.is_some() || files.is_empty() {
            let name = name.take().unwrap_or_default().trim_start_matches("b/").into();
            files.push(Sides { name, ..Sides::default() });
        }
        let last = files.len() - 1;
        while let Some(line) = lines.next_if(|line| (old, new) != (0, 0) && is_marked(line)) {
            let [is_old, is_new] = files[last].add(line);
            (old, new) = (old.saturating_sub(is_old.into()), new.saturating_sub(is_new.into()));
        }
    }
    files
}

/// Of `@@ -1,4 +1,5 @@`.
fn hunk_lengths(line: &str) -> Option<[usize; 2]> {
    let (old, rest) = line.strip_prefix("@@ -")?.split_once(" +")?;
    let length = |range: &str| match split_number(range)?.1.strip_prefix(',') {
        Some(length) => Some(split_number(length)?.0),
        None => Some(1),
    };
    Some([length(old)?, length(rest)?])
}

/// As reviews and posts quote one.
fn bare(text: &str) -> Option<Sides> {
    let is_change = |line: &str| line.starts_with(['+', '-']);
    let is_kept =
        |line: &str| starts_entity(line) || line == "}" || line.starts_with(';') || line.contains(':');
    let is_diff = text.lines().any(is_change)
        && text.lines().all(|line| !line.starts_with("---") && (is_marked(line) || is_kept(line)));
    let has_own_run_line = text.lines().any(|line| !is_marked(line) && run_lines(line) > 0);
    let mut sides = Sides::default();
    (is_diff && !has_own_run_line).then(|| {
        text.lines().for_each(|line| _ = sides.add(line));
        sides
    })
}

/// Mail programs and editors drop the space of an empty line.
fn is_marked(line: &str) -> bool {
    line.is_empty() || line.starts_with([' ', '+', '-', '\\'])
}

impl Sides {
    /// Says whether the line went to the old side, and to the new.
    fn add(&mut self, line: &str) -> [bool; 2] {
        let goes_to = [!line.starts_with(['+', '\\']), !line.starts_with(['-', '\\'])];
        let content = line.strip_prefix([' ', '+', '-']).unwrap_or(line);
        for (side, _) in [&mut self.old, &mut self.new].into_iter().zip(goes_to).filter(|(_, goes)| *goes) {
            side.extend([content, "\n"]);
        }
        self.run_lines += run_lines(line);
        goes_to
    }
}
