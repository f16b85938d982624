use crate::measure::Verdict;

/// sRGB with straight alpha. The constants are the palette of the viewport and the panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// A planted foot that slides.
    pub const SLIDING: Self = Self::rgb(232, 36, 48);
    /// The animation before it is fixed.
    pub const ORIGINAL: Self = Self::rgb(112, 118, 130);
    /// Lines that must read against the light floor.
    pub const INK: Self = Self::rgb(36, 40, 50);
    /// Marks that must read against a dark line or panel.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// The playhead and the selection.
    pub const PLAYHEAD: Self = Self::rgb(71, 114, 179);
    /// A lock that holds.
    pub const LOCKED: Self = Self::rgb(46, 184, 84);
    /// A lock that is fading in or out.
    pub const BLENDING: Self = Self::rgb(186, 232, 190);
    /// How far the pelvis is lowered for uneven ground.
    pub const PELVIS_DROP: Self = Self::rgb(250, 204, 44);
    /// A contact for which no lock was given.
    pub const REFUSED: Self = Self::rgb(214, 56, 200);
    /// Chains and their handles.
    pub const CHAIN: Self = Self::rgb(36, 112, 240);
    /// The targets of the ankle, the ball and the tip, each with its name and the diameter of its ring in points.
    pub const TARGETS: [(&str, Self, f32); 3] = [
        ("Ankle", Self::rgb(70, 150, 255), 19.0),
        ("Ball", Self::rgb(255, 170, 30), 15.0),
        ("Tip", Self::rgb(255, 255, 255), 11.0),
    ];
    /// X, Y and Z.
    pub const AXES: [Self; 3] = [Self::rgb(230, 60, 70), Self::rgb(96, 190, 40), Self::rgb(48, 120, 240)];

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// The hue of the leg with this index: violet for the left, teal for the right. None is a warning's.
    pub fn of_leg(leg: usize) -> Self {
        const HUES: [Color; 8] = [
            Color::rgb(160, 124, 255),
            Color::rgb(16, 172, 178),
            Color::rgb(84, 156, 250),
            Color::rgb(214, 140, 200),
            Color::rgb(190, 140, 90),
            Color::rgb(150, 170, 60),
            Color::rgb(170, 170, 190),
            Color::rgb(130, 200, 225),
        ];
        HUES[leg % HUES.len()]
    }

    /// The colour of text about a result, on a dark panel. Nothing else that is measured is green.
    pub fn of_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Good => Self::rgb(126, 211, 139),
            Verdict::Flawed => Self::rgb(240, 198, 90),
            Verdict::Poor => Self::rgb(255, 115, 107),
            Verdict::Unmeasured => Self::rgb(176, 181, 190),
        }
    }

    /// The same colour with its alpha multiplied by `opacity`.
    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity).round() as u8])
    }

    /// The colour `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|channel| {
            (f32::from(self.0[channel]) * (1.0 - share) + f32::from(other.0[channel]) * share).round() as u8
        }))
    }
}

impl From<Color> for egui::Color32 {
    fn from(Color([red, green, blue, alpha]): Color) -> Self {
        Self::from_rgba_unmultiplied(red, green, blue, alpha)
    }
}
