//! A copy of the program's statics and thread-locals, taken before `main` first runs.
//!
//! The standard library is linked into the program, so the copy includes its state: the
//! buffers of the standard streams, the panic count and the keys of `RandomState`.

use std::ffi::c_int;
use std::{ptr, slice};

/// Restoring more than this would be slower than starting a fresh process.
const MAX_SNAPSHOT_SIZE: usize = 4 << 20;

const PT_LOAD: u32 = 1;
const PT_TLS: u32 = 7;
const PT_GNU_RELRO: u32 = 0x6474_e552;
const PF_W: u32 = 2;

/// `Elf64_Phdr` in elf(5).
#[repr(C)]
struct ProgramHeader {
    kind: u32,
    flags: u32,
    _file_offset: usize,
    address: usize,
    _physical_address_and_file_size: [usize; 2],
    size: usize,
    _alignment: usize,
}

/// `dl_phdr_info` in dl_iterate_phdr(3).
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct LoadedObject {
    base_address: usize,
    _name: usize,
    headers: *const ProgramHeader,
    header_count: u16,
    _counters_and_module_id: [u64; 3],
    tls_address: usize,
}

unsafe extern "C" {
    safe fn dl_iterate_phdr(
        callback: extern "C" fn(&LoadedObject, usize, &mut LoadedObject) -> c_int,
        result: &mut LoadedObject,
    ) -> c_int;
}

pub struct Snapshot(Vec<(*mut u8, Vec<u8>)>);

impl Snapshot {
    /// Returns `None` if the program's statics are too large.
    pub fn take() -> Option<Self> {
        let program = find_program();
        // SAFETY: the loader keeps the headers mapped.
        let headers =
            unsafe { slice::from_raw_parts(program.headers, program.header_count.into()) };
        let relro = headers.iter().find(|header| header.kind == PT_GNU_RELRO);
        let read_only_end = relro.map_or(0, |header| header.address + header.size);
        let regions = headers.iter().filter_map(|header| match header.kind {
            PT_LOAD if header.flags & PF_W != 0 => {
                let start = header.address.max(read_only_end);
                let size = (header.address + header.size).checked_sub(start)?;
                Some((program.base_address + start, size))
            }
            PT_TLS => Some((program.tls_address, header.size)),
            _ => None,
        });
        let copy_region = |(address, size)| {
            let start = ptr::with_exposed_provenance_mut::<u8>(address);
            // SAFETY: the region is mapped and readable.
            let region = unsafe { slice::from_raw_parts(start, size) };
            (size <= MAX_SNAPSHOT_SIZE).then(|| (start, region.to_vec()))
        };
        regions.map(copy_region).collect::<Option<_>>().map(Self)
    }

    pub fn restore(&self) {
        for (start, bytes) in &self.0 {
            // SAFETY: the region is writable, and none of the program's code is running.
            unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), *start, bytes.len()) };
        }
    }
}

fn find_program() -> LoadedObject {
    // The first object is the program, and a non-zero result stops the iteration.
    extern "C" fn store_first(
        object: &LoadedObject,
        _size: usize,
        result: &mut LoadedObject,
    ) -> c_int {
        *result = *object;
        1
    }

    let mut program = LoadedObject::default();
    dl_iterate_phdr(store_first, &mut program);
    program
}
