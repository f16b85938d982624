//! Undo by snapshots.

/// Older steps are forgotten.
const MAX_STEPS: usize = 500;

/// The states that a value has been in.
#[derive(Clone, Debug, Default)]
pub(crate) struct History<T> {
    past: Vec<T>,
    present: T,
    future: Vec<T>,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(present: T) -> Self {
        Self { past: Vec::new(), present, future: Vec::new() }
    }

    /// The state at the last commit, which a cancelled drag goes back to.
    pub fn present(&self) -> &T {
        &self.present
    }

    /// Makes one step of whatever has changed. Call it between gestures, never during one.
    pub fn commit(&mut self, state: &T) {
        if *state != self.present {
            self.past.push(std::mem::replace(&mut self.present, state.clone()));
            self.past.drain(..self.past.len().saturating_sub(MAX_STEPS));
            self.future.clear();
        }
    }

    /// Applies a change that is not itself a step to every state.
    pub fn change_all(&mut self, change: impl Fn(&mut T)) {
        self.past.iter_mut().chain([&mut self.present]).chain(&mut self.future).for_each(change);
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, state: &mut T) {
        self.commit(state);
        if let Some(earlier) = self.past.pop() {
            self.future.push(std::mem::replace(&mut self.present, earlier));
            state.clone_from(&self.present);
        }
    }

    pub fn redo(&mut self, state: &mut T) {
        self.commit(state);
        if let Some(later) = self.future.pop() {
            self.past.push(std::mem::replace(&mut self.present, later));
            state.clone_from(&self.present);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undo_and_redo_retrace_commits_until_a_new_change() {
        let mut history = History::new(0);
        history.commit(&1);
        history.commit(&1);
        let mut state = 2;
        history.undo(&mut state);
        history.undo(&mut state);
        assert_eq!((state, history.can_undo()), (0, false));
        history.redo(&mut state);
        assert_eq!((state, history.can_redo()), (1, true));
        history.commit(&7);
        assert!(!history.can_redo());
    }
}
