//! Memory for JavaScript, which has no `malloc` inside a WebAssembly module.

/// Gives `words` zeroed 32-bit words.
#[unsafe(no_mangle)]
pub extern "C" fn footlock_words_new(words: usize) -> *mut u32 {
    Box::into_raw(vec![0_u32; words].into_boxed_slice()).cast()
}

/// Frees them. It takes the same count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn footlock_words_free(first: *mut u32, words: usize) {
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(first, words)) });
}
