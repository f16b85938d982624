//! What the clean-up did to a take.

use footlock::bake::Take;
use footlock::repair::RepairStage;

#[derive(Clone, Debug, PartialEq)]
pub struct Made {
    pub stage: RepairStage,
    pub frames: Vec<[usize; 2]>,
    pub words: String,
}

pub fn repairs(take: &Take) -> Vec<Made> {
    let faults = take.faults.iter();
    faults
        .filter_map(|it| {
            Some(Made { stage: it.repair?.stage, frames: it.frames.clone(), words: it.describe_repair()? })
        })
        .collect()
}
