//! The speed that the open clip is taken to.

use egui::{DragValue, Label, RichText, Ui};

use super::setting_rows::{self, LABEL_WIDTH};
use super::{Shown, State, widgets};
use crate::settings::SPEED;
use crate::speed::Warp;

/// The field for the speed itself, which shows the clip's own until it is changed.
pub(super) fn field(ui: &mut Ui, state: &mut State, shown: &Shown) {
    let Some((parameter, wanted)) = state.setting(shown, SPEED) else { return };
    let own = shown.solved.warp.map_or(shown.take().speed, |warp| warp.own_speed);
    let mut value = if wanted > 0.0 { wanted } else { own };
    setting_rows::line(ui, &[parameter], (state, shown), |ui, state| {
        widgets::left_aligned(ui, LABEL_WIDTH, Label::new(parameter.label))
            .on_hover_ui(|ui| setting_rows::help(ui, &parameter));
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

/// How the speed was reached. It always takes one line, so that nothing below it moves.
pub(super) fn outcome(ui: &mut Ui, shown: &Shown) {
    let text = match shown.solved.warp {
        Some(Warp { own_speed, stride, cadence, .. }) => {
            format!("From {own_speed:.2} m/s: stride × {stride:.2}, cadence × {cadence:.2}")
        }
        None => "At its own speed".to_owned(),
    };
    ui.horizontal(|ui| {
        ui.add_space(11.0);
        ui.add(Label::new(RichText::new(text).small().weak()).truncate());
    });
}
