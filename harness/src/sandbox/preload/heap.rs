//! A bump allocator that is emptied after each case, so that leaked memory does not accumulate.
//!
//! Allocations between cases, and those that do not fit, go to glibc's allocator.

use std::ffi::c_void;
use std::ptr;

const ARENA_SIZE: usize = 4 << 20;
/// Each block has a header of this size that holds the block's size.
const ALIGNMENT: usize = 16;

static mut ARENA: [u128; ARENA_SIZE / ALIGNMENT] = [0; _];
/// The offset of the free space. Between cases the arena counts as full.
static mut FREE_OFFSET: usize = ARENA_SIZE;

unsafe extern "C" {
    safe fn __libc_malloc(size: usize) -> *mut c_void;
    safe fn __libc_calloc(count: usize, size: usize) -> *mut c_void;
    fn __libc_realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn __libc_free(block: *mut c_void);
}

pub fn use_arena<T>(run_case: impl FnOnce() -> T) -> T {
    // SAFETY: there is one thread.
    unsafe { FREE_OFFSET = 0 };
    let result = run_case();
    // SAFETY: as above.
    unsafe { FREE_OFFSET = ARENA_SIZE };
    result
}

fn allocate_in_arena(size: usize) -> Option<*mut c_void> {
    let size = size.max(1).checked_next_multiple_of(ALIGNMENT)?;
    // SAFETY: there is one thread, and the header and the block are inside the arena.
    unsafe {
        let end = size.checked_add(FREE_OFFSET + ALIGNMENT).filter(|&end| end <= ARENA_SIZE)?;
        let header = (&raw mut ARENA).cast::<usize>().byte_add(FREE_OFFSET);
        header.write(size);
        FREE_OFFSET = end;
        Some(header.byte_add(ALIGNMENT).cast())
    }
}

/// Returns the offset and size of an allocated `block`, if it is in the arena.
fn find_in_arena(block: *mut c_void) -> Option<(usize, usize)> {
    let offset = block.addr().wrapping_sub((&raw const ARENA).addr());
    // SAFETY: a block in the arena follows its header.
    (offset < ARENA_SIZE).then(|| (offset, unsafe { *block.byte_sub(ALIGNMENT).cast::<usize>() }))
}

/// Only a fresh process can tell whether a case really exceeds the memory limit.
fn exit_if_null(block: *mut c_void) -> *mut c_void {
    if block.is_null() { crate::_exit(1) } else { block }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    allocate_in_arena(size).unwrap_or_else(|| exit_if_null(__libc_malloc(size)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let total_size = count.saturating_mul(size);
    let Some(block) = allocate_in_arena(total_size) else {
        return exit_if_null(__libc_calloc(count, size));
    };
    // SAFETY: the block has that size.
    unsafe { block.write_bytes(0, total_size) };
    block
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller passes an allocated block, and each allocator gets only its own.
    unsafe {
        let Some((_, old_size)) = find_in_arena(block) else {
            return exit_if_null(__libc_realloc(block, size));
        };
        let new_block = malloc(size);
        ptr::copy_nonoverlapping(block, new_block, old_size.min(size));
        new_block
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(block: *mut c_void) {
    // SAFETY: as in `realloc`.
    unsafe {
        match find_in_arena(block) {
            Some((offset, size)) if offset + size == FREE_OFFSET => {
                FREE_OFFSET = offset - ALIGNMENT
            }
            Some(_) => {}
            None => __libc_free(block),
        }
    }
}
