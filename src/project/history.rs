//! Undo by snapshots.

/// Older steps are forgotten.
const MAX_STEPS: usize = 500;

/// The states that a value has been in, each with the name of the step between it and the present's side.
#[derive(Clone, Debug, Default)]
pub(crate) struct History<T> {
    past: Vec<(T, String)>,
    present: T,
    future: Vec<(T, String)>,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(present: T) -> Self {
        Self { past: Vec::new(), present, future: Vec::new() }
    }

    /// The state at the last commit, which a cancelled drag goes back to.
    pub fn present(&self) -> &T {
        &self.present
    }

    /// Makes one step of whatever has changed, and has `name` name it from the state before.
    /// Call it between gestures, never during one.
    pub fn commit(&mut self, state: &T, name: impl FnOnce(&T) -> String) {
        if *state != self.present {
            let name = name(&self.present);
            self.past.push((std::mem::replace(&mut self.present, state.clone()), name));
            self.past.drain(..self.past.len().saturating_sub(MAX_STEPS));
            self.future.clear();
        }
    }

    /// Applies a change that is not itself a step to the present state.
    pub fn amend(&mut self, change: impl FnOnce(&mut T)) {
        change(&mut self.present);
    }

    /// Applies a change that is not itself a step to every state.
    pub fn change_all(&mut self, change: impl Fn(&mut T)) {
        let others = self.past.iter_mut().chain(&mut self.future).map(|(state, _)| state);
        others.chain([&mut self.present]).for_each(change);
    }

    /// The names of the steps that would be undone and redone.
    pub fn next_steps(&self) -> [Option<&str>; 2] {
        [&self.past, &self.future].map(|steps| steps.last().map(|(_, name)| name.as_str()))
    }

    /// Returns the name of the step.
    pub fn undo(&mut self) -> Option<String> {
        let (earlier, name) = self.past.pop()?;
        self.future.push((std::mem::replace(&mut self.present, earlier), name.clone()));
        Some(name)
    }

    /// Returns the name of the step.
    pub fn redo(&mut self) -> Option<String> {
        let (later, name) = self.future.pop()?;
        self.past.push((std::mem::replace(&mut self.present, later), name.clone()));
        Some(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undo_and_redo_retrace_commits_until_a_new_change() {
        let mut history = History::new(0);
        for state in [1, 1, 2] {
            history.commit(&state, |before| format!("{before} to {state}"));
        }
        assert_eq!(
            [history.undo(), history.undo(), history.undo()].map(Option::unwrap_or_default),
            ["1 to 2", "0 to 1", ""]
        );
        history.redo();
        assert_eq!((*history.present(), history.next_steps()), (1, [Some("0 to 1"), Some("1 to 2")]));
        history.commit(&7, |_| "seven".to_owned());
        assert_eq!(history.next_steps(), [Some("seven"), None]);
    }
}
