//! The three functions that a module exports. Requests and replies pass through one buffer.
//!
//! Rust counts naming a symbol as unsafe. Nothing here dereferences a pointer.
#![allow(unsafe_code)]

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request, and says where to write it.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request with its reply, and says where to read that.
#[unsafe(no_mangle)]
extern "C" fn serve() -> *const u8 {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = crate::reply_to(buffer).into_bytes();
        buffer.as_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}
