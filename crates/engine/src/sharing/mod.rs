//! Ways to hand a test to somebody else.
//!
//! For a link to one function, `code` chooses the IR, `draft` the lines, and `compare` holds the outcome to that
//! of the whole test. `cut` puts the three together.

mod code;
mod compare;
mod cut;
mod draft;
mod reproduce;

use std::rc::Rc;

use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;
use irpad_protocol::sharing::{Excerpt, Sharing};

use self::code::Code;
use crate::jobs::Jobs;
use crate::test::Test;
use crate::{Missing, recordings, report};

/// `only` is the function to cut the test down to.
pub fn sharing(whole: &Test, work: &Work, only: Option<&str>, jobs: &Rc<Jobs>) -> Result<Sharing, Missing> {
    let code = Code::new(whole.text, &whole.script);
    let mut sharing =
        Sharing { functions: code.functions(), excerpt: None, reproduction: reproduce::reproduction(whole) };
    let Some(only) = only else { return Ok(sharing) };
    let (fragment, summary) = match cut::cut(work, whole, &code, only, jobs)? {
        Ok(cut) => {
            let test = Test::run_with(&cut, whole.settings, jobs)?;
            sharing.reproduction = reproduce::reproduction(&test);
            let [kept, all] = [&cut, work].map(|work| work.text.lines().count());
            let caveat = match test.verdicts.contains(&Verdict::Unavailable) {
                true => " What was not run could not be compared with the whole test.",
                false => "",
            };
            let summary = format!("{kept} of {all} lines. {}.{caveat}", report::report(&test)?.summary());
            (recordings::with_results(&cut, &test).to_fragment().map_err(|error| error.to_string()), summary)
        }
        Err(reason) => (Err(format!("{reason}. Share the whole test instead")), String::new()),
    };
    Ok(Sharing { excerpt: Some(Excerpt { function: only.into(), fragment, summary }), ..sharing })
}
