//! What a Windows program needs beyond its code.

/// What Linux and macOS give the main thread. Windows gives it 1 or 2 MB.
const STACK_BYTES: usize = 8 << 20;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |variable: &str, value: &str| std::env::var(variable).is_ok_and(|it| it == value);
    if is("CARGO_CFG_TARGET_OS", "windows") {
        let flag = if is("CARGO_CFG_TARGET_ENV", "msvc") { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={flag}{STACK_BYTES}");
        #[cfg(feature = "windows-app")]
        {
            add_icon_and_version()?;
            build_in_mingw_library()?;
        }
    }
    Ok(())
}

#[cfg(feature = "windows-app")]
fn add_icon_and_version() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=packaging/windows");
    winresource::WindowsResource::new()
        .set_icon("packaging/windows/icon.ico")
        .set_manifest_file("packaging/windows/manifest.xml")
        .set("LegalCopyright", "The footlock contributors. MIT or Apache 2.0 licence.")
        .compile()
}

/// MinGW's C++ library would otherwise be a DLL that Windows lacks. Our dependencies ask for it by name,
/// which overrides `-static-libstdc++`, so the linker is given a script to find in its place.
#[cfg(feature = "windows-app")]
fn build_in_mingw_library() -> std::io::Result<()> {
    let folder = std::env::var("OUT_DIR").map_err(std::io::Error::other)?;
    println!("cargo::rustc-link-search=native={folder}");
    std::fs::write(format!("{folder}/libstdc++.dll.a"), "INPUT(-l:libstdc++.a)")
}
