use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::SettingError;

/// A way to remove sliding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Leaves the clip as it is.
    None,
    /// Our causal lock, as games call it.
    Runtime,
    /// Our whole-clip solver.
    #[default]
    Offline,
    /// The article's lock.
    ArticleRuntime,
    /// The article's whole-clip solver.
    ArticleOffline,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 5] =
        [Self::None, Self::Runtime, Self::Offline, Self::ArticleRuntime, Self::ArticleOffline];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Runtime => "runtime",
            Self::Offline => "offline",
            Self::ArticleRuntime => "article-runtime",
            Self::ArticleOffline => "article-offline",
        }
    }

    /// Its name on screen.
    pub fn label(self) -> &'static str {
        match self {
            Self::None => "Original",
            Self::Runtime => "Runtime lock",
            Self::Offline => "Offline solve",
            Self::ArticleRuntime => "Article's runtime lock",
            Self::ArticleOffline => "Article's offline solve",
        }
    }

    /// Whether the parameters of `group` change this method's result.
    pub fn uses(self, group: &str) -> bool {
        match group {
            "runtime" => self == Self::Runtime,
            "offline" => self == Self::Offline,
            "article_runtime" => self == Self::ArticleRuntime,
            "article_offline" => self == Self::ArticleOffline,
            "leg" => matches!(self, Self::ArticleRuntime | Self::ArticleOffline),
            "ground" => matches!(self, Self::Runtime | Self::Offline),
            _ => true,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let unknown = || {
            SettingError::Unreadable(format!(
                "there is no method \"{text}\"; use one of: {}",
                Self::ALL.map(Self::name).join(", ")
            ))
        };
        Self::ALL
            .into_iter()
            .find(|method| method.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(unknown)
    }
}
