//! Work that runs off the window's thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use egui::Context;

use crate::progress::Progress;
use crate::project::Failure;

/// Work that ends sooner than this seems instant.
pub(super) const PATIENCE: Duration = Duration::from_millis(250);

/// One piece of work on its own thread. Dropping it cancels the work and discards the result.
pub(super) struct Job<T> {
    progress: Arc<Progress>,
    result: Receiver<Result<T, String>>,
    started: Instant,
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work`, and wakes the window when it ends.
    pub fn start(ctx: &Context, work: impl FnOnce(&Progress) -> Result<T, Failure> + Send + 'static) -> Self {
        let (sender, result) = channel();
        let progress = Arc::new(Progress::default());
        let (watched, ctx) = (progress.clone(), ctx.clone());
        std::thread::spawn(move || {
            if sender.send(work(&watched).map_err(|error| error.to_string())).is_ok() {
                ctx.request_repaint();
            }
        });
        Self { progress, result, started: Instant::now() }
    }

    /// The result, if the work has ended.
    pub fn poll(&self) -> Option<Result<T, String>> {
        match self.result.try_recv() {
            Ok(result) => Some(result),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err("a fault in footlock stopped this work".to_owned())),
        }
    }

    pub fn share(&self) -> f32 {
        self.progress.share()
    }

    /// The share done, once the work has taken long enough for the user to wonder.
    pub fn slow_share(&self) -> Option<f32> {
        (self.started.elapsed() > PATIENCE).then(|| self.share())
    }

    /// Cancels the work, and gives it a moment to remove what it has half written.
    pub fn stop(self) {
        self.progress.cancel();
        _ = self.result.recv_timeout(Duration::from_secs(3));
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Takes the result out of a slot whose job has ended.
pub(super) fn finished<T: Send + 'static>(slot: &mut Option<Job<T>>) -> Option<Result<T, String>> {
    let result = slot.as_ref()?.poll()?;
    *slot = None;
    Some(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropping_a_job_cancels_its_work() {
        let (sender, stopped) = channel();
        drop(Job::start(&Context::default(), move |progress| {
            while progress.report(0.5).is_ok() {
                std::thread::yield_now();
            }
            Ok(sender.send(())?)
        }));
        assert_eq!(stopped.recv_timeout(Duration::from_secs(60)), Ok(()));
    }
}
