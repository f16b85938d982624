//! Public captures and characters, which are not in the repository. docs/testing.md lists them.

use std::path::PathBuf;

pub fn corpus() -> PathBuf {
    std::env::var_os("FOOTLOCK_CORPUS").expect("FOOTLOCK_CORPUS names the folder of real files").into()
}
