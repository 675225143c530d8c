//! A test with prose and a task, as `docs/lessons.md` describes it.
//!
//! `markup` reads the lesson, `patch` applies its solution, and `guard` finds the edits that the task does not allow.

mod guard;
mod markup;
mod patch;

use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;
use irpad_tools::IrSettings;
use serde::Serialize;

use self::markup::{Lesson, Task};
use crate::Missing;
use crate::test::Test;

/// As in `www/src/lessons/reading.ts`.
#[derive(Default, Serialize)]
struct Reading {
    /// Absent if the markup is wrong.
    lesson: Option<Lesson>,
    /// Why passing `RUN:` lines would not yet mean that the task is solved.
    objections: Vec<Remark>,
    /// A test that passes as it was handed out solves nothing: its checks may have been cut before it was opened.
    untouched: bool,
    /// For the lesson's author.
    mistakes: Vec<Remark>,
}

#[derive(Serialize)]
struct Remark {
    line: Option<u32>,
    /// In the lessons' Markdown.
    message: String,
}

impl Remark {
    fn new(line: impl Into<Option<u32>>, message: impl Into<String>) -> Self {
        Self { line: line.into(), message: message.into() }
    }
}

/// The query `"review"` also runs the task's start and its solution. Any other only reads the text.
pub fn answer(work: &Work, query: &str, settings: &IrSettings) -> Result<String, Missing> {
    let mut reading = Reading::default();
    match markup::parse(&work.text) {
        Ok(lesson) => {
            if let Some(task) = &lesson.task {
                reading.objections = guard::objections(task, &lesson.test);
                reading.untouched = guard::is_untouched(task, &lesson.test);
                if query == "\"review\"" {
                    reading.mistakes = review(task, work, settings)?;
                }
            }
            reading.lesson = Some(lesson);
        }
        Err(mistake) => reading.mistakes.push(mistake),
    }
    Ok(serde_json::to_string(&reading).expect("strings and numbers always serialise"))
}

fn review(task: &Task, work: &Work, settings: &IrSettings) -> Result<Vec<Remark>, Missing> {
    let [start, solved] = [&task.start, &task.solved]
        .map(|text| Work { recordings: work.recordings.clone(), ..Work::new(text) });
    let (start, solved) = (Test::run(&start, settings)?, Test::run(&solved, settings)?);
    let first_unpassed = |test: &Test| test.verdicts.iter().position(|&verdict| verdict != Verdict::Pass);
    let mut mistakes = Vec::new();
    if first_unpassed(&start).is_none() {
        mistakes.push("Every RUN line passes before the student has done anything.".into());
    }
    if let Some(index) = first_unpassed(&solved) {
        let result = solved.verdicts[index].phrase();
        mistakes.push(format!("With the solution, every RUN line must pass. RUN {}: {result}.", index + 1));
    }
    let rejects = solved.lines.iter().any(|line| line.filechecks.iter().any(|run| line.command(run).negated));
    if guard::opens_checks(task) && !rejects {
        mistakes.push(
            "The student may change checks, so one that tests nothing would do. \
             Add a RUN line that gives a wrong output to `not FileCheck`."
                .into(),
        );
    }
    Ok(mistakes.into_iter().map(|message: String| Remark::new(None, message)).collect())
}
