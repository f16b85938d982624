//! Keeps the header in step with the source.

use std::path::Path;

#[test]
fn the_header_is_what_cbindgen_writes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate();
    let has_changed = bindings.unwrap().write_to_file(folder.join("include/footlock.h"));
    assert!(!has_changed, "include/footlock.h was out of date, and has been written again");
}
