use serde::{Deserialize, Serialize};

/// How much work goes into a picture. Every level has shadows, occlusion and smooth edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Small shadow maps, light worked out at vertices, and a filter in place of multisampling.
    Low,
    /// Four samples a pixel.
    Medium,
    /// Four samples a pixel, with large shadow maps.
    High,
}

impl Quality {
    /// The level at which `adapter` keeps a window fluid.
    pub fn for_adapter(adapter: &wgpu::AdapterInfo) -> Self {
        if adapter.device_type == wgpu::DeviceType::Cpu { Self::Low } else { Self::High }
    }

    pub(super) fn samples(self) -> u32 {
        if self == Self::Low { 1 } else { 4 }
    }

    /// Texels across the sun's depth map.
    pub(super) fn sun_texels(self) -> u32 {
        [384, 1024, 2048][self as usize]
    }

    /// Texels across the map of shade on the ground.
    pub(super) fn patch_texels(self) -> u32 {
        [225, 360, 900][self as usize]
    }

    /// The values of the overrides in `shaders/common.wgsl`.
    pub(super) fn shader_constants(self) -> [(&'static str, f64); 4] {
        [
            ("SUN_TEXELS", self.sun_texels().into()),
            ("PATCH_TEXELS", self.patch_texels().into()),
            ("SHADE_TAPS", [3.0, 8.0, 16.0][self as usize]),
            ("IS_COARSE", (self == Self::Low).into()),
        ]
    }
}
