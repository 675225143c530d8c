//! Waiting for programs and for the network, and tidying up after Ctrl+C.

use std::future::pending;
use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = Builder::new_multi_thread().worker_threads(2).enable_all().build();
    runtime.unwrap_or_else(|error| std::process::exit(crate::process::fail(error).into()))
});

/// Each piece of tidy work holds a receiver. Signals are caught from the first use on.
static IS_INTERRUPTED: LazyLock<watch::Sender<bool>> = LazyLock::new(|| {
    let interruption = interruption().expect("these signals can be caught");
    RUNTIME.spawn(async {
        let status = interruption.await;
        IS_INTERRUPTED.send_replace(true);
        IS_INTERRUPTED.closed().await;
        std::process::exit(status)
    });
    watch::Sender::new(false)
});

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    RUNTIME.block_on(work)
}

/// Does work that must be dropped before an interrupted irpad ends, as it holds a process group or a temporary folder.
pub async fn tidily<T>(work: impl Future<Output = T>) -> T {
    with_last_words(work, || {}).await
}

/// As [`tidily`], and an interrupted irpad calls `last_words` before it ends.
pub async fn with_last_words<T>(work: impl Future<Output = T>, last_words: impl FnOnce()) -> T {
    let mut is_interrupted = IS_INTERRUPTED.subscribe();
    tokio::select! {
        biased;
        _ = is_interrupted.wait_for(|&is_interrupted| is_interrupted) => {}
        result = work => return result,
    }
    last_words();
    drop(is_interrupted);
    pending().await
}

/// Gives the exit status that a shell reports for the signal.
#[cfg(unix)]
fn interruption() -> std::io::Result<impl Future<Output = i32>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => 130,
            _ = terminate.recv() => 143,
        }
    })
}

#[cfg(windows)]
fn interruption() -> std::io::Result<impl Future<Output = i32>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
        130
    })
}
