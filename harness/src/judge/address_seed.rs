//! Recognises an entry that is unfair only because this system randomises addresses too little.

use crate::compile::{Compiler, EntryFormat, SourceTree};
use crate::entry::Source;
use crate::limits::ENTRY_LIMITS;
use crate::process::{Invocation, Runner};
use anyhow::{Result, anyhow};

/// x86-64 Linux spreads load addresses over 2^40 bytes, and AArch64 Linux by default over 2^30.
const MIN_ADDRESS_SPREAD: u64 = 1 << 38;
const SAMPLE_COUNT: usize = 32;
const ADDRESS_PROBE: &str = r#"fn main() { print!("{}", main as fn() as usize) }"#;

/// How a conversion from a pointer to a number appears in MIR: a cast, `{:p}`, `{:?}` of a raw
/// or function pointer, one of the methods, or `transmute`.
const ADDRESS_OPERATIONS: [&str; 10] = [
    "PointerExposeProvenance",
    "new_pointer",
    "new_debug::<*",
    "new_debug::<fn(",
    "new_debug::<for<",
    "::addr(",
    "::expose_provenance(",
    "as usize (Transmute)",
    "as u64 (Transmute)",
    "as i64 (Transmute)",
];

pub fn has_weak_address_randomization(compiler: &Compiler) -> Result<bool> {
    let probe = compiler
        .compile_program(&SourceTree::new("main.rs", ADDRESS_PROBE), &[], ENTRY_LIMITS)?
        .map_err(|error| anyhow!("cannot build the address probe\n{}", error.render()))?;
    let mut runner = Runner::new(&probe)?;
    let (mut lowest, mut highest) = (u64::MAX, 0);
    for _ in 0..SAMPLE_COUNT {
        let address: u64 =
            String::from_utf8(runner.run(&Invocation::default())?.stdout)?.parse()?;
        (lowest, highest) = (lowest.min(address), highest.max(address));
    }
    Ok(highest - lowest < MIN_ADDRESS_SPREAD)
}

/// Whether the entry's own code turns an address into a number. It must have compiled before.
pub fn reads_address(compiler: &Compiler, source: &Source, format: EntryFormat) -> Result<bool> {
    let tree = format.create_crate(source.division, source.bytes());
    let mir = compiler.emit_mir(&tree)?.unwrap_or_default();
    Ok(ADDRESS_OPERATIONS.iter().any(|operation| mir.contains(operation)))
}
