//! Which contacts, or which added step, the next edit is for.

use std::collections::BTreeSet;

use crate::footing::AddedStep;
use crate::viewer::ui::Shown;
use crate::viewer::ui::lane::{ContactRow, LaneId};

/// A lane and a frame inside one of its contacts, which outlasts small changes to the contact.
pub(crate) type Place = (LaneId, usize);

#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    places: BTreeSet<Place>,
    /// The one that was picked last, whose values the panels show.
    main: Option<Place>,
    /// A leg and a frame inside one of its added steps.
    step: Option<(usize, usize)>,
}

impl FromIterator<Place> for Selection {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> Self {
        let mut selection = Self::default();
        selection.extend(places);
        selection
    }
}

impl Extend<Place> for Selection {
    fn extend<I: IntoIterator<Item = Place>>(&mut self, places: I) {
        for place in places {
            self.places.insert(place);
            (self.main, self.step) = (Some(place), None);
        }
    }
}

impl Selection {
    pub fn of_step(leg: usize, frame: usize) -> Self {
        Self { step: Some((leg, frame)), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn has(&self, row: &ContactRow) -> bool {
        self.places.range((row.lane, row.contact.start)..=(row.lane, row.contact.end)).next().is_some()
    }

    /// Adds `row`, or takes it out if it is there.
    pub fn toggle(&mut self, row: &ContactRow) {
        if !self.has(row) {
            return self.extend([row.place()]);
        }
        self.places
            .retain(|&(lane, at)| lane != row.lane || !(row.contact.start..=row.contact.end).contains(&at));
        self.main = self.places.last().copied();
    }

    pub fn main<'a>(&self, shown: &'a Shown) -> Option<&'a ContactRow> {
        let mut places = self.main.iter().chain(&self.places);
        places.find_map(|&(lane, frame)| shown.contact_at(lane, frame))
    }

    /// By lane and time, each once.
    pub fn rows<'a>(&self, shown: &'a Shown) -> impl Iterator<Item = &'a ContactRow> {
        let mut last = None;
        let rows = self.places.iter().filter_map(|&(lane, frame)| shown.contact_at(lane, frame));
        rows.filter(move |row| last.replace(row.place()) != Some(row.place()))
    }

    pub fn step(&self, shown: &Shown) -> Option<AddedStep> {
        let (leg, frame) = self.step?;
        let mut steps = shown.take().footing.added_steps.iter().copied();
        steps.find(|step| step.leg == leg && (step.start..=step.end).contains(&frame))
    }
}
