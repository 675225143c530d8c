//! A test's files, and which commands made each. That decides what a recording stands for, and keeps a file that a
//! missing tool would have written from being taken as absent or unchanged.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::rc::Rc;

use irpad_source::ColdSort;

use crate::paths::{fits, is_within, resolve};
use crate::{Paths, Provenance, System};

pub const NULL_DEVICE: &str = "/dev/null";

/// Where some bytes come from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub steps: BTreeSet<usize>,
    /// What those steps lacked. Unless it is empty, the bytes are unknown.
    pub lacks: Vec<String>,
    pub provenance: Provenance,
}

#[derive(Clone, Debug, Default)]
pub struct Data {
    pub bytes: Rc<[u8]>,
    pub origin: Origin,
}

impl Origin {
    pub fn add(&mut self, other: &Origin) {
        self.steps.extend(&other.steps);
        add_new(&mut self.lacks, &other.lacks);
        self.provenance.add(&other.provenance);
    }

    pub fn is_known(&self) -> bool {
        self.lacks.is_empty()
    }
}

pub fn add_new(names: &mut Vec<String>, more: &[String]) {
    for name in more {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
}

pub struct Files<'a> {
    pub system: &'a mut dyn System,
    pub paths: Paths,
    /// The current folder.
    pub folder: String,
    /// Those that `pushd` left.
    pub pushed_folders: Vec<String>,
    origins: BTreeMap<String, Origin>,
    /// Every command that could not run: any of them may have made a file that is not there.
    not_run: Origin,
    /// Those of them that may have written a file which they do not name as their output.
    pub unseen_writers: Origin,
    /// Whether the current command has looked for a file in vain.
    pub has_missed: bool,
    /// Of the first program whose result was an estimate.
    pub estimate: Option<String>,
}

impl<'a> Files<'a> {
    pub fn new(system: &'a mut dyn System, paths: Paths) -> Self {
        Self {
            system,
            folder: paths.scratch.clone(),
            paths,
            pushed_folders: Vec::new(),
            origins: BTreeMap::new(),
            not_run: Origin::default(),
            unseen_writers: Origin::default(),
            has_missed: false,
            estimate: None,
        }
    }

    pub fn resolve(&self, path: &str) -> String {
        resolve(&self.folder, path)
    }

    pub fn origin(&self, path: &str) -> Option<&Origin> {
        self.origins.get(&self.resolve(path))
    }

    pub fn is_folder(&mut self, path: &str) -> bool {
        self.system.list(&self.resolve(path)).is_ok()
    }

    /// Fails if the folder is known not to be there. If a command that could not run may have made it, makes it.
    pub fn require_folder(&mut self, path: &str) -> io::Result<()> {
        let path = self.resolve(path);
        match self.system.check_folder(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound && !self.not_run.is_known() => {
                if self.paths.is_scratch(&path) { self.system.create_folder(&path) } else { Ok(()) }
            }
            result => result,
        }
    }

    pub fn read(&mut self, path: &str) -> io::Result<Data> {
        let path = self.resolve(path);
        let unknown = |origin| Ok(Data { origin, ..Data::default() });
        let origin = self.origins.get(&path).cloned().unwrap_or_default();
        if path == NULL_DEVICE || !origin.is_known() {
            return unknown(origin);
        }
        match self.system.read(&path) {
            Ok(bytes) => Ok(Data { bytes: bytes.into(), origin }),
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                let lacks = vec![format!("file '{}'", self.paths.abbreviate(&path))];
                let provenance =
                    Provenance { obstacle: self.system.take_obstacle(), ..Provenance::default() };
                unknown(Origin { lacks, provenance, ..origin })
            }
            Err(error) if error.kind() == ErrorKind::NotFound && !self.not_run.is_known() => {
                unknown(self.not_run.clone())
            }
            Err(error) => {
                self.has_missed = true;
                Err(error)
            }
        }
    }

    /// Makes an estimate of what comes of a missing file, if an inexact program might have made that.
    pub fn doubt_absence(&mut self, provenance: &mut Provenance) {
        if std::mem::take(&mut self.has_missed) && provenance.estimate.is_none() {
            provenance.estimate.clone_from(&self.estimate);
        }
    }

    pub fn write(&mut self, path: &str, data: &Data) -> io::Result<()> {
        let path = self.resolve(path);
        if path != NULL_DEVICE {
            if data.origin.is_known() {
                self.require_folder(&format!("{path}/.."))?;
                self.system.write(&path, &data.bytes)?;
            }
            self.origins.insert(path, data.origin.clone());
        }
        Ok(())
    }

    pub fn remove(&mut self, path: &str) -> io::Result<()> {
        let path = self.resolve(path);
        let tracked = self.origins.extract_if(.., |file, _| is_within(file, &path)).count();
        match self.system.remove(&path) {
            Err(error)
                if error.kind() == ErrorKind::NotFound && (tracked > 0 || !self.not_run.is_known()) =>
            {
                Ok(())
            }
            result => result,
        }
    }

    /// Notes that a command could not run, and would have written these files.
    pub fn skip(&mut self, origin: &Origin, outputs: &[String]) {
        self.not_run.add(origin);
        self.attribute(origin, outputs);
    }

    /// Notes who is behind these files, whether they are there or not.
    pub fn attribute(&mut self, origin: &Origin, outputs: &[String]) {
        for path in outputs {
            self.origins.insert(self.resolve(path), origin.clone());
        }
    }

    /// Notes that a line could not even be read, so that it may have changed any file.
    pub fn lose_track(&mut self, what: &str) {
        let origin = Origin { lacks: vec![what.into()], ..Origin::default() };
        self.origins
            .values_mut()
            .chain([&mut self.not_run, &mut self.unseen_writers])
            .for_each(|known| known.add(&origin));
    }

    /// The whole paths of the files that fit a pattern, or else the pattern itself.
    pub fn expand(&mut self, pattern: &str) -> Vec<String> {
        let whole = self.resolve(pattern);
        let wild = whole.find(['*', '?']).unwrap_or(whole.len());
        let (start, rest) = whole.split_at(whole[..wild].rfind('/').unwrap_or(0));
        let mut paths = vec![start.to_owned()];
        for part in rest.split('/').skip(1) {
            let mut inside = Vec::new();
            for folder in paths {
                let mut names =
                    self.system.list(if folder.is_empty() { "/" } else { &folder }).unwrap_or_default();
                names.retain(|name| fits(part, name) && name.starts_with('.') == part.starts_with('.'));
                inside.extend(names.iter().map(|name| format!("{folder}/{name}")));
            }
            paths = inside;
        }
        paths.cold_sort();
        if paths.is_empty() { vec![pattern.into()] } else { paths }
    }
}
