//! Keeps the session true to the disk.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::api::Server;
use super::open_file::TestFile;
use super::tool_folder::Listing;
use crate::runtime;

/// A short name for a value, which lasts as long as the server.
pub fn fingerprint(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// A part of the session that follows something on disk.
struct Subject<Sight> {
    /// The folders in which an event may mean a change.
    places: fn(&Server) -> Vec<PathBuf>,
    look: fn(&Server) -> Sight,
    /// For how long it must look the same, lest it be taken while half written.
    rest: Duration,
    publish: fn(&Server, &Sight),
}

/// The session is complete when this returns.
pub fn start(server: &Arc<Server>) -> Result<(), String> {
    let tools = Subject::<Listing> {
        places: |server| server.tools.places(),
        look: |server| server.tools.list(),
        rest: Duration::from_millis(500),
        publish: |server, listing| {
            let tools = runtime::block_on(runtime::tidily(server.tools.describe(listing)));
            server.update_session(|session| session.tools = tools);
        },
    };
    let file = Subject {
        places: |server| server.file.iter().flat_map(TestFile::places).collect(),
        look: |server| server.file.as_ref().map(TestFile::look),
        rest: Duration::from_millis(50),
        publish: |server, file| server.update_session(|session| session.file = file.clone()),
    };
    let started = tools.follow(server.clone()).and_then(|()| file.follow(server.clone()));
    started.map_err(|error| format!("cannot watch for changes: {error}"))
}

impl<Sight: PartialEq + Send + 'static> Subject<Sight> {
    fn follow(self, server: Arc<Server>) -> notify::Result<()> {
        // One signal stands for any number of events.
        let (signal, signals) = mpsc::sync_channel(1);
        let mut watcher = self.watch(&server, signal.clone())?;
        let mut known = (self.look)(&server);
        (self.publish)(&server, &known);
        thread::spawn(move || {
            for () in signals {
                thread::sleep(self.rest);
                // A folder may have been made anew, or a link may lead elsewhere. If one goes just now, try again.
                match self.watch(&server, signal.clone()) {
                    Ok(new) => drop(std::mem::replace(&mut watcher, new)),
                    Err(_) => _ = signal.try_send(()),
                }
                let sight = (self.look)(&server);
                if sight != known {
                    known = self.await_rest(&server, sight);
                    (self.publish)(&server, &known);
                }
            }
        });
        Ok(())
    }

    fn watch(&self, server: &Server, signal: mpsc::SyncSender<()>) -> notify::Result<RecommendedWatcher> {
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = signal.try_send(());
            }
        })?;
        // Of a folder that is gone, the nearest parent tells when it is back.
        let nearest = |place: &PathBuf| place.ancestors().find(|folder| folder.is_dir()).map(PathBuf::from);
        for folder in (self.places)(server).iter().filter_map(nearest).collect::<BTreeSet<_>>() {
            watcher.watch(&folder, RecursiveMode::NonRecursive)?;
        }
        Ok(watcher)
    }

    fn await_rest(&self, server: &Server, mut sight: Sight) -> Sight {
        loop {
            thread::sleep(self.rest);
            match (self.look)(server) {
                next if next == sight => return sight,
                next => sight = next,
            }
        }
    }
}
