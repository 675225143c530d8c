//! A test with prose and a task, as `docs/lessons.md` describes it.
//!
//! `markup` reads the lesson, `prose` its Markdown, and `patch` applies its solution. `guard` finds the edits that the
//! task does not allow, and `course` holds the lessons that come with the page.

pub mod course;
mod guard;
mod markup;
mod patch;
mod prose;

use std::rc::Rc;

use irpad_protocol::lesson::{Lesson, LessonReport, Remark, Task};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;
use irpad_tools::IrSettings;

use crate::Missing;
use crate::jobs::Jobs;
use crate::test::Test;

/// A review also runs the task's start and its solution.
pub fn report(
    work: &Work,
    is_review: bool,
    start: Option<&str>,
    settings: &IrSettings,
    jobs: &Rc<Jobs>,
) -> Result<LessonReport, Missing> {
    let mut report = LessonReport::default();
    match markup::parse(&work.text, start).or_else(|_| markup::parse(&work.text, None)) {
        Ok((lesson, test)) => {
            if let Some(task) = &lesson.task {
                report.objections = guard::objections(task, &test);
                report.is_untouched = guard::is_untouched(task, &test);
                if is_review {
                    report.mistakes = review(task, work, settings, jobs)?;
                }
            }
            report.lesson = Some(Lesson { in_course: course::place_of(&lesson), ..lesson });
        }
        Err(mistake) => report.mistakes.push(mistake),
    }
    Ok(report)
}

fn remark(line: impl Into<Option<u32>>, message: impl Into<String>) -> Remark {
    Remark { line: line.into(), message: message.into() }
}

fn review(task: &Task, work: &Work, settings: &IrSettings, jobs: &Rc<Jobs>) -> Result<Vec<Remark>, Missing> {
    let [start, solved] = [&task.start, &task.solved]
        .map(|text| Work { recordings: work.recordings.clone(), ..Work::new(text) });
    let (start, solved) = (Test::run_with(&start, settings, jobs)?, Test::run_with(&solved, settings, jobs)?);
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
    Ok(mistakes.into_iter().map(|message: String| remark(None, message)).collect())
}
