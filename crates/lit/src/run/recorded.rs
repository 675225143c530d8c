//! Where recordings come into a run: as what a judge reads, or as what came of a pipeline that has none.

use std::rc::Rc;

use super::Runner;
use super::files::{Data, Origin};
use crate::recording::Step;
use crate::shell::quote;
use crate::{Provenance, Recorded, Slot};

impl Runner<'_> {
    /// Puts a fresh recording in the place of `data`. `file` is where that lies, unless it comes through a pipe.
    pub(super) fn recall_input(&mut self, data: &mut Data, file: Option<&str>) -> Option<Slot> {
        let slot = self.slot(&data.origin, file)?;
        if let Recorded::Fresh(index) = slot.recorded {
            data.bytes = self.replace(&mut data.origin, index);
        }
        Some(slot)
    }

    /// For the last command of a pipeline. A pasted text says nothing of how its command ended, so it does not serve.
    pub(super) fn recall_pipeline(&mut self, printed: &mut Data) -> Option<Slot> {
        let mut slot = self.has_pipeline_slots.then(|| self.slot(&printed.origin, None))??;
        match slot.recorded {
            Recorded::Fresh(index) if self.recordings[index].maker.is_some() => {
                printed.bytes = self.replace(&mut printed.origin, index);
            }
            _ => slot.recorded = Recorded::Nothing,
        }
        Some(slot)
    }

    fn replace(&mut self, origin: &mut Origin, index: usize) -> Rc<[u8]> {
        let recording = &self.recordings[index];
        let (maker, estimate) = (recording.maker.clone(), recording.estimate.clone());
        origin.lacks.clear();
        origin.provenance = Provenance { maker, estimate, ..Provenance::default() };
        self.replaced.extend(&origin.steps);
        self.recorded_failure = recording.failure.clone().or(self.recorded_failure.take());
        recording.output.as_bytes().into()
    }

    /// There is none where a toolchain that goes ahead of recordings has taken the work on.
    fn slot(&mut self, origin: &Origin, file: Option<&str>) -> Option<Slot> {
        if self.files.system.goes_first() && origin.provenance.is_taken() {
            return None;
        }
        let (mut command, mut separator) = (String::new(), "");
        for &step in &origin.steps {
            let Step { text, is_piped, .. } = &self.history[step];
            command.extend([separator, text]);
            separator = if *is_piped && origin.steps.contains(&(step + 1)) { " | " } else { " && " };
        }
        if let Some(file) = file {
            let files = &self.files;
            command.extend([separator, "cat ", &quote(&files.paths.abbreviate(&files.resolve(file)))]);
        }
        let sources = origin.steps.iter().map(|&step| self.history[step].text.clone()).collect();
        let Runner { fingerprints, history, files, recordings, .. } = self;
        let is_idle =
            origin.lacks.is_empty() && recordings.is_empty() && files.system.ir_settings().has_full_records;
        let input = match is_idle {
            true => String::new(),
            false => fingerprints.of(history, &origin.steps, &mut |path| files.system.read(path).ok()),
        };
        let recorded = Recorded::find(&command, recordings, |stored| fingerprints.agree(stored, &input));
        Some(Slot { command, sources, input, lacks: origin.lacks.clone(), recorded })
    }
}
