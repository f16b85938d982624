//! Everything that a menu, a button or a key can ask for.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

const NONE: Modifiers = Modifiers::NONE;
const ALT: Modifiers = Modifiers::ALT;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! commands {
    ($($group:literal { $($name:ident $label:literal [$($modifiers:ident $key:ident),*],)* })*) => {
        /// One thing that the user can ask for by name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Command { $($($name,)*)* }

        impl Command {
            /// Every command, under its heading on the shortcuts sheet.
            pub const GROUPS: &[(&str, &[Self])] = &[$(($group, &[$(Self::$name),*])),*];

            pub fn label(self) -> &'static str {
                match self { $($(Self::$name => $label,)*)* }
            }

            /// Menus show the first.
            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self {
                    $($(Self::$name => const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },)*)*
                }
            }
        }
    };
}

commands! {
    "File" {
        Open "Open…" [CTRL O],
        OpenFolder "Open a folder…" [CTRL_SHIFT O],
        OpenDemo "Open the demo" [],
        Save "Save project" [CTRL S],
        SaveAs "Save project as…" [CTRL_SHIFT S],
        Export "Export…" [CTRL E],
        ExportAll "Export all clips…" [CTRL_SHIFT E],
        Record "Record…" [CTRL R],
        LoadPreset "Load preset…" [],
        SavePreset "Save preset…" [],
        LoadContacts "Load contacts…" [],
        SaveContacts "Save contacts…" [],
        SaveSteps "Save footsteps…" [],
        ChooseGround "Walk on a mesh…" [],
        ChooseCharacter "Play on another character…" [],
        CompareWithFile "Compare with a file…" [],
        Relink "Relink…" [],
        Quit "Quit" [CTRL Q],
    }
    "Edit" {
        Undo "Undo" [CTRL Z],
        Redo "Redo" [CTRL_SHIFT Z, CTRL Y],
        SelectAll "Select all contacts" [CTRL A],
        SplitContact "Split contact" [NONE S],
        MergeContact "Merge with next contact" [NONE M],
        DeleteContact "Delete contact or step" [NONE Delete, NONE Backspace],
        ToggleIntended "Slide is intended" [NONE I],
        ResetLanding "Reset footprint" [],
        ClearEdits "Clear contact edits" [],
        HoldWholeFoot "Hold the whole foot" [],
        LimitFix "Fix only the marked range" [],
        FixWholeClip "Fix the whole clip" [],
        ResetSettings "Reset all settings" [],
        ShareSettings "Use this clip's settings for all clips" [],
        FindCycles "Find a cycle to loop" [],
        Tune "Tune…" [],
    }
    "Playback" {
        PlayPause "Play or pause" [NONE Space],
        PreviousFrame "Previous frame" [NONE ArrowLeft, ALT Comma],
        NextFrame "Next frame" [NONE ArrowRight, ALT Period],
        FirstFrame "First frame" [NONE Home],
        LastFrame "Last frame" [NONE End],
        PreviousContact "Previous contact" [NONE ArrowUp],
        NextContact "Next contact" [NONE ArrowDown],
        WorstContact "Worst contact" [NONE X],
        NextFlaw "Next flaw or question" [NONE N],
        PreviousFlaw "Previous flaw or question" [SHIFT N],
        PreviousClip "Previous clip" [NONE PageUp],
        NextClip "Next clip" [NONE PageDown],
        ToggleLoop "Repeat playback" [NONE L],
        ToggleDrive "Start or stop driving" [CTRL D],
        KeepDrive "Keep as a clip…" [],
        Deselect "Leave the contact and range" [NONE Escape],
    }
    "View" {
        FrameSelection "Frame the contact or character" [NONE F],
        FollowCharacter "Follow the character" [NONE C],
        HoldOnFoot "Hold still on a foot" [NONE T],
        ViewFront "Front" [NONE Num1],
        ViewSide "Side" [NONE Num3],
        ViewTop "Top" [NONE Num7],
        FitTimeline "Fit the timeline" [NONE A],
        ToggleDark "Dark viewport" [],
        ToggleGhost "Split or ghost" [NONE G],
        TogglePanels "Hide or show panels" [NONE H],
        PinSettings "Pin these settings on the left" [NONE P],
        ToggleFrameRate "Frame rate" [],
        Palette "Find a command or setting…" [CTRL P],
        Shortcuts "Keys and mouse…" [NONE F1],
    }
}

/// Held down, this shows the original in place of the result.
pub(crate) const SHOW_ORIGINAL: Key = Key::B;

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::GROUPS.iter().flat_map(|(_, commands)| commands.iter().copied())
    }

    /// The first shortcut as this platform writes it, or nothing.
    pub fn shortcut_text(self, ctx: &Context) -> String {
        self.shortcuts().first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default()
    }

    pub fn tooltip(self, ctx: &Context) -> String {
        match self.shortcuts() {
            [] => self.label().to_owned(),
            _ => format!("{} ({})", self.label(), self.shortcut_text(ctx)),
        }
    }

    /// Takes this frame's shortcuts out of the input, so that no widget acts on them too.
    /// While the user is typing, the field keeps every key that it could use.
    pub fn take_pressed(ctx: &Context, is_typing: bool) -> Vec<Self> {
        let mut pressed = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Key { key, modifiers, pressed: true, .. } = event else { return true };
                let command = Self::all().find(|command| {
                    let mut shortcuts = command.shortcuts().iter();
                    shortcuts.any(|it| it.logical_key == *key && modifiers.matches_exact(it.modifiers))
                });
                let suits_field = |command: &Self| {
                    !modifiers.command || matches!(command, Self::Undo | Self::Redo | Self::SelectAll)
                };
                let command = command.filter(|command| !(is_typing && suits_field(command)));
                pressed.extend(command);
                // Escape also closes menus.
                command.is_none() || *key == Key::Escape
            });
        });
        pressed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_shortcut() {
        let mut taken = vec![KeyboardShortcut::new(NONE, SHOW_ORIGINAL)];
        for command in Command::all() {
            for shortcut in command.shortcuts() {
                assert!(!taken.contains(shortcut), "{command:?} repeats {shortcut:?}");
                taken.push(*shortcut);
            }
        }
    }
}
