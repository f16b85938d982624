//! The speed that the open clip is taken to.

use egui::{DragValue, Label, Ui};

use super::words::sentence_case;
use super::{Shown, State, theme, widgets};
use crate::prepare::speed::Warp;
use crate::solve::settings::SPEED;

/// The field for the speed itself, which shows the clip's own until it is changed.
pub(super) fn field(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let Some((parameter, wanted)) = state.setting(shown, SPEED) else { return };
    let own = shown.solved.warp.map_or(shown.take().speed, |warp| warp.own_speed);
    let mut value = if wanted > 0.0 { wanted } else { own };
    ui.horizontal(|ui| {
        widgets::left_aligned(ui, 100.0, Label::new(parameter.label)).on_hover_text("For this clip only");
        let field = DragValue::new(&mut value).range(Warp::reach(own)).clamp_existing_to_range(false);
        let field = field.speed(0.005 * own).fixed_decimals(2).suffix(" m/s").update_while_editing(false);
        if ui.add(field).accessible_name("Wanted speed").changed() {
            state.set(shown, &parameter, value);
        }
        if widgets::reset_button(ui, wanted > 0.0, parameter.label) {
            state.set(shown, &parameter, parameter.default);
        }
    });
}

/// How the speed was reached, if it was changed.
pub(super) fn outcome(ui: &mut Ui, shown: &Shown) {
    if let Some(warp) = shown.solved.warp {
        ui.weak(format!(
            "From {:.2} m/s: stride × {:.2}, cadence × {:.2}",
            warp.own_speed, warp.stride, warp.cadence
        ));
        if let Some(warning) = warp.warning() {
            ui.colored_label(theme::WARNING, format!("{}.", sentence_case(&warning)));
        }
    }
}
