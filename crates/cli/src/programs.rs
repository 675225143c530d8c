//! Finds the programs that irpad does not have built in.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use crate::files::plain;

#[derive(Default)]
pub struct Programs {
    /// The folder of `--tools`, whose programs replace built-in ones.
    pub tools: Option<PathBuf>,
    /// Programs that one given file replaces.
    pub named: Vec<(&'static str, PathBuf)>,
    /// Programs that only ever run built in, unless they are `named`.
    pub built_in: &'static [&'static str],
}

impl Programs {
    pub fn with_tools(tools: Option<PathBuf>) -> Result<Self, String> {
        let checked = |folder: PathBuf| {
            let absolute = folder.read_dir().and_then(|_| std::path::absolute(&folder));
            absolute.map_err(|error| format!("--tools {}: {}", folder.display(), plain(error)))
        };
        Ok(Self { tools: tools.map(checked).transpose()?, ..Self::default() })
    }

    pub fn replacement(&self, name: &str) -> Option<PathBuf> {
        let named = self.named.iter().find(|(known, _)| *known == name).map(|(_, path)| path.clone());
        named.or_else(|| foreign(self.tools.as_ref().filter(|_| !self.built_in.contains(&name))?, name))
    }

    /// A name with a slash is a path from `folder`.
    pub fn find(&self, name: &str, folder: &Path) -> Option<PathBuf> {
        let on_path =
            || std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| foreign(&folder, name));
        match name {
            "irpad" => std::env::current_exe().ok(),
            _ if name.contains('/') => Some(folder.join(name))
                .filter(|path| path.metadata().is_ok_and(|it| it.is_file() && is_executable(&it))),
            _ => self.replacement(name).or_else(|| on_path().filter(|_| !self.built_in.contains(&name))),
        }
    }
}

/// The program in `folder`, unless it is irpad under another name, which would lack the same things.
pub fn foreign(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = std::path::absolute(folder.join(format!("{name}{EXE_SUFFIX}"))).ok()?;
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file() && is_executable(metadata))?;
    let is_link = path.canonicalize().ok()?.file_stem().is_some_and(|stem| stem == "irpad");
    let is_copy =
        std::env::current_exe().and_then(|own| own.metadata()).is_ok_and(|own| own.len() == metadata.len());
    (!is_link && !is_copy).then_some(path)
}

#[cfg(unix)]
fn is_executable(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &std::fs::Metadata) -> bool {
    true
}
