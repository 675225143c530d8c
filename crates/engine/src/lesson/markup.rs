//! Reads the lesson at the end of a test. `END.` hides it from lit, and `COM:` hides each line from FileCheck.

use irpad_lit::Script;
use irpad_protocol::lesson::{COMMENT, END, Lesson, Part, Prose, Remark, START, Task, is_title};

use super::{patch, prose, remark};

const MAX_BYTES: usize = 1 << 20;

pub const TITLE: &str = "# Lesson:";

const TABS: [&str; 6] = ["problems", "lanes", "steps", "graph", "log", "none"];

/// The headings that mean something. Any other starts a part of the prose.
const TASK: [&str; 3] = ["Task", "Hint", "Solution"];

/// A line's number, and what it says after `; COM: `.
pub type Line<'a> = (u32, &'a str);

struct Section<'a> {
    line: u32,
    heading: &'a str,
    body: Vec<Line<'a>>,
}

impl Section<'_> {
    fn prose(&self) -> Vec<Prose> {
        prose::blocks(&joined(&self.body))
    }
}

/// The lesson, and the text without it, whose lines keep their numbers. `start` stands in for a missing `## Start`.
pub fn parse(text: &str, start: Option<&str>) -> Result<(Lesson, String), Remark> {
    if text.len() > MAX_BYTES {
        return Err(remark(None, format!("A lesson may hold at most {} MiB.", MAX_BYTES >> 20)));
    }
    let (test, lines) = separate(text)?;
    let (written, copy) =
        lines.split_at(lines.iter().position(|&(_, line)| line == START).unwrap_or(lines.len()));
    let start = match copy {
        [] => start.unwrap_or(&test).into(),
        [_, copy @ ..] => joined(copy),
    };
    let (tasks, mut parts): (Vec<_>, Vec<_>) = {
        let sections = sections(written)?;
        sections
            .into_iter()
            .partition(|section| section.line > written[0].0 && TASK.contains(&section.heading))
    };
    let tab = take_tab(&mut parts[0])?;
    let task = task(&tasks, format!("{}\n", start.trim_end()))?;
    let title = parts[0].heading.into();
    let parts = parts.iter().map(|part| Part { heading: prose::inline(part.heading), text: part.prose() });
    Ok((Lesson { title, parts: parts.collect(), tab, task, in_course: None }, test))
}

/// The test, and the lesson's lines. Update checks may write directives below those.
fn separate(text: &str) -> Result<(String, Vec<Line<'_>>), Remark> {
    let lines: Vec<Line> =
        (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim_end)).collect();
    let title = lines.iter().position(|(_, line)| is_title(line));
    let title = title.ok_or_else(|| remark(None, "A lesson starts with `; COM: # Lesson: TITLE`."))?;
    let end = lines[..title].iter().rposition(|(_, line)| !line.is_empty());
    let Some(end) = end.filter(|&end| lines[end].1 == END) else {
        let message = "Put the line `; END.` before the title, so that lit does not read the lesson.";
        return Err(remark(lines[title].0, message));
    };
    let lesson: Vec<Line> =
        lines[title..].iter().map_while(|&(number, line)| Some((number, uncommented(line)?))).collect();
    let below = &lines[title + lesson.len()..];
    let is_stray = |line: &str| {
        !line.is_empty() && !line.starts_with(';') || line.contains("COM:") || line.contains("RUN:")
    };
    if let Some(&(number, _)) =
        below.first().filter(|_| lesson.is_empty() || below.iter().any(|(_, line)| is_stray(line)))
    {
        let message = "The lesson must end the file, and each of its lines must start with `; COM: `.";
        return Err(remark(number, message));
    }
    let test = joined(&lines[..end]) + &"\n".repeat(title - end + lesson.len()) + &joined(below);
    refuse_other_comments(&test)?;
    Ok((test, lesson))
}

fn uncommented(line: &str) -> Option<&str> {
    line.strip_prefix("; COM: ").or(["", COMMENT].contains(&line).then_some(""))
}

fn refuse_other_comments(test: &str) -> Result<(), Remark> {
    let drops_com = |command: &str| command.contains("-comment-prefixes") && !command.contains("COM");
    match Script::parse(test).runs.iter().find(|run| drops_com(&run.text)) {
        Some(run) => {
            Err(remark(run.line, "Add `COM` to these comment prefixes, or FileCheck reads the lesson."))
        }
        None => Ok(()),
    }
}

fn sections<'a>(lines: &[Line<'a>]) -> Result<Vec<Section<'a>>, Remark> {
    let (line, title) = lines[0];
    let Some(heading) = title.strip_prefix(TITLE).map(str::trim).filter(|title| !title.is_empty()) else {
        return Err(remark(line, "Write the title as `; COM: # Lesson: TITLE`."));
    };
    let (mut done, mut section, mut fence) = (Vec::new(), Section { line, heading, body: Vec::new() }, None);
    for &(line, text) in &lines[1..] {
        if text.starts_with("```") {
            fence = fence.xor(Some(line));
        }
        match text.strip_prefix("## ").map(str::trim) {
            Some(heading) if fence.is_none() => {
                done.push(std::mem::replace(&mut section, Section { line, heading, body: Vec::new() }));
            }
            None if fence.is_none() && text.starts_with('#') => {
                return Err(remark(line, "Write a heading as `## Heading`."));
            }
            _ => section.body.push((line, text)),
        }
    }
    done.push(section);
    fence.map_or(Ok(done), |line| Err(remark(line, "This block of code is never closed.")))
}

/// `Tab: NAME` may stand right under the title.
fn take_tab(first: &mut Section) -> Result<Option<String>, Remark> {
    let named = first.body.first().and_then(|&(line, text)| Some((line, text.strip_prefix("Tab:")?)));
    let Some((line, name)) = named else { return Ok(None) };
    first.body.remove(0);
    let name = name.trim().to_ascii_lowercase();
    match TABS.contains(&name.as_str()) {
        true => Ok(Some(name)),
        false => Err(remark(line, format!("The tab must be one of: {}.", TABS.join(", ")))),
    }
}

fn task(sections: &[Section], start: String) -> Result<Option<Task>, Remark> {
    let mut found = [None; 3];
    for section in sections {
        let slot = TASK.iter().position(|&heading| heading == section.heading).unwrap_or_default();
        if found[slot].replace(section).is_some() {
            return Err(remark(section.line, format!("A lesson has only one `## {}`.", section.heading)));
        }
    }
    match found {
        [None, None, None] => Ok(None),
        [None, ..] => Err(remark(sections[0].line, "This needs a `## Task` to go with it.")),
        [Some(task), _, None] => Err(remark(task.line, "A task needs a `## Solution`.")),
        [Some(task), hint, Some(solution)] => Ok(Some(Task {
            text: task.prose(),
            hint: hint.map(Section::prose),
            solution: solution.prose(),
            solved: patch::apply(&start, solution.line, &solution.body)?,
            start,
        })),
    }
}

fn joined(lines: &[Line]) -> String {
    lines.iter().flat_map(|&(_, line)| [line, "\n"]).collect()
}
