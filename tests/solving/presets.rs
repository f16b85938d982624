use footlock::settings::{Preset, Settings};

#[test]
fn every_setting_survives_a_preset() {
    let mut preset = Preset { settings: Settings::for_leg(0.4), ..Default::default() };
    preset.rig.pelvis = Some("Hips \"x\"".into());
    for parameter in preset.settings.parameters().iter().filter(|parameter| {
        !["motion", "game"].contains(&parameter.group())
            && !["speed.wanted", "hold.looping"].contains(&parameter.key)
    }) {
        preset
            .settings
            .set(
                parameter.key,
                if parameter.default == parameter.max { parameter.min } else { parameter.max },
            )
            .unwrap();
    }
    assert_eq!(Preset::from_toml(&preset.to_toml()), Ok(preset));
}

#[test]
fn distances_follow_the_leg_and_times_do_not() {
    let preset =
        Preset::from_toml("version = 1\nleg_length = 0.5\n[runtime]\nlock_distance = 0.1\nblend_in = 0.2")
            .unwrap();
    let runtime = preset.settings.rescaled(1.0).runtime;
    assert_eq!((runtime.lock_distance, runtime.blend_in), (0.2, 0.2));
}

#[test]
fn mistakes_are_named() {
    for (text, words) in [
        ("[runtime]\nblend_inn = 0.1", "the nearest is \"runtime.blend_in\""),
        ("blend_out = 0.1", "the nearest is \"runtime.blend_out\""),
        ("[runtime]\nblend_in = 9", "the nearest valid value is 0.5"),
        ("[runtime]\nblend_in = nan", "needs a number"),
        ("[runtime]\nblend_in = \"0,1\"", "a number such as 0.5, in s"),
        ("[runtime]\ndrag = 0.3", "true or false"),
        ("version = 3\n[rig]\nfuture = 1", "newer footlock"),
        ("leg_length = 0", "above zero"),
        ("[runtime]\nblend_in = 0,1", "line 2"),
    ] {
        let error = Preset::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}
