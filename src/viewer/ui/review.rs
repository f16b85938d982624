//! Going through a library: one flaw or question after another, from clip to clip.

use super::state::{Row, Standing};
use super::{Shown, State, Tone, clips, flaws, words};
use crate::project::ClipPath;

/// Flaws that are fewer seconds apart than this show in one picture.
const ONE_MOMENT: f32 = 0.1;

/// The frame of each of the result's questions, and then of its flaws in order of time, with what to say there.
fn stops(shown: &Shown) -> Vec<(usize, String)> {
    let (bake, questions) = (&shown.panes[1].bake, &shown.solved.prepared.source.questions);
    let near = shown.take().tracks.timeline().frames(ONE_MOMENT);
    let mut moments: Vec<(usize, String, usize)> = Vec::new();
    // The worst come first, and so speak for their moments.
    for flaw in &bake.report.flaws {
        let frame = flaws::middle(flaw, shown);
        match moments.iter_mut().find(|(at, ..)| at.abs_diff(frame) <= near) {
            Some((.., others)) => *others += 1,
            None => moments.push((frame, bake.describe_flaw(flaw).replace('_', " "), 0)),
        }
    }
    moments.sort_by_key(|(frame, ..)| *frame);
    let moments = moments.into_iter().map(|(frame, what, others)| match others {
        0 => (frame, what),
        _ => (frame, format!("{what}, and {others} more there")),
    });
    questions.iter().map(|it| (it.frames[0].midpoint(it.frames[1]), it.to_string())).chain(moments).collect()
}

/// Goes to the open clip's next flaw or question, or the one before. Says whether it had one.
fn go_on(state: &mut State, shown: &Shown, is_forward: bool) -> bool {
    let (stops, here) = (stops(shown), state.clip_list.stop);
    let next = match is_forward {
        true => Some(here.map_or(0, |it| it + 1)),
        false => here.unwrap_or(usize::MAX).min(stops.len()).checked_sub(1),
    };
    let Some((next, (frame, what))) = next.and_then(|next| Some((next, stops.get(next)?))) else {
        return false;
    };
    state.clip_list.stop = Some(next);
    state.clock.pause();
    state.clock.seek(*frame);
    say(state, Tone::Warning, format!("{} of {} in {}: {what}", next + 1, stops.len(), shown.clip_name()));
    true
}

fn say(state: &mut State, tone: Tone, text: String) {
    state.notices.clear();
    state.tell(tone, words::sentence(&text));
}

pub(super) fn step(state: &mut State, shown: &Shown, is_forward: bool) {
    if !shown.solved.prepared.settings.hold.leave_alone && go_on(state, shown, is_forward) {
        return;
    }
    let mut rows = clips::take_rows(state);
    if !is_forward {
        rows.reverse();
    }
    let after = rows.iter().position(|row| row.is(&state.project.open)).map_or(0, |here| here + 1);
    let needs_user = |row: &&Row| matches!(row.sliding, Some(Ok(it)) if it.standing.is_some_and(|it| it <= Standing::NeedsWork));
    match rows[after..].iter().chain(&rows[..after]).find(needs_user) {
        Some(row) if row.is(&state.project.open) => {
            arrive(state, shown, Some((shown.clip_path(), is_forward)))
        }
        Some(row) => {
            (state.project.open, state.clip_list.opening) =
                (row.path.clone(), Some((row.path.clone(), is_forward)))
        }
        None if rows.iter().any(|row| row.sliding.is_none()) => {
            say(state, Tone::Warning, "Some clips are still being measured".into())
        }
        None => say(state, Tone::Done, "No listed clip has a flaw or a question".into()),
    }
}

/// Starts on a clip that has just been opened, at its first flaw or its last if it is the one that the review was `opening`.
pub(super) fn arrive(state: &mut State, shown: &Shown, opening: Option<(ClipPath, bool)>) {
    // What was said there is of another clip.
    if state.clip_list.stop.take().is_some() {
        state.notices.clear();
    }
    if opening.is_some_and(|(path, is_forward)| path == shown.clip_path() && !go_on(state, shown, is_forward))
    {
        let verdict = shown.panes[1].bake.report.verdict.name();
        say(
            state,
            Tone::Warning,
            format!("{} is {verdict} as a whole, with no one flaw to show", shown.clip_name()),
        );
    }
}
