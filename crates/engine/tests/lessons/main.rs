//! Lessons through the engine: the markup, and the course in `www/lessons`.

mod course;
#[path = "../llvm/mod.rs"]
mod llvm;
mod markup;
mod prose;
mod real_tools;

use std::cell::RefCell;
use std::rc::Rc;

use irpad_engine::Engine;
use irpad_protocol::lesson::{self, LessonReport, Remark, Task};
use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::{Recording, Work};
use irpad_protocol::report::Verdict;
use irpad_protocol::toolchain::Tooling;

fn engine_for(text: &str) -> Engine {
    let mut engine = Engine::full();
    if text.contains("@llvm.amdgcn.") {
        engine
            .add_table("amdgcn", include_str!("../../../ir/src/intrinsics/tables/amdgcn.txt").into())
            .unwrap();
    }
    engine
}

fn ask(text: &str, query: Query) -> Answer {
    engine_for(text).answer(&Request::new(Work::new(text), query)).unwrap()
}

fn lesson_report(text: &str, is_review: bool) -> Rc<LessonReport> {
    let Answer::Lesson(report) = ask(text, Query::Lesson { is_review, start: None }) else {
        panic!("no report")
    };
    report
}

fn read(text: &str) -> lesson::Lesson {
    let report = lesson_report(text, false);
    report.lesson.clone().unwrap_or_else(|| panic!("{:?}", report.mistakes))
}

/// Each as "LINE: MESSAGE", with 0 for no line.
fn remarks(list: &[Remark]) -> Vec<String> {
    list.iter().map(|remark| format!("{}: {}", remark.line.unwrap_or(0), remark.message)).collect()
}

struct Lesson {
    /// From `; END.` on.
    markup: String,
    start: String,
    solved: String,
    recordings: Vec<Recording>,
    /// With the results so far.
    tooling: RefCell<Tooling>,
}

impl Lesson {
    fn new(text: &str) -> Self {
        let Task { start, solved, .. } = read(text).task.unwrap();
        let markup = text[text.find("; END.").unwrap()..].into();
        Self { markup, start, solved, recordings: Vec::new(), tooling: RefCell::default() }
    }

    /// The text that the page holds once a student has made `test` of the start.
    fn attempt(&self, test: &str) -> String {
        let copy: String = self.start.lines().flat_map(|line| ["; COM: ", line, "\n"]).collect();
        format!("{test}\n{}; COM: ## Start\n{copy}", self.markup)
    }

    fn objections(&self, test: &str) -> Vec<String> {
        let report = lesson_report(&self.attempt(test), false);
        assert_eq!(remarks(&report.mistakes), [""; 0]);
        remarks(&report.objections)
    }

    fn verdict(&self, test: &str) -> Verdict {
        let Answer::Report(report) = self.ask(test, Query::Report) else { panic!("no report") };
        report.verdict()
    }

    fn ask(&self, test: &str, query: Query) -> Answer {
        let work = Work { recordings: self.recordings.clone(), ..Work::new(self.attempt(test)) };
        llvm::settled(&mut engine_for(test), &work, query, &mut self.tooling.borrow_mut())
    }

    fn is_solved_by(&self, test: &str) -> bool {
        self.objections(test).is_empty() && self.verdict(test) == Verdict::Pass
    }
}
