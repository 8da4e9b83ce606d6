// Report: wrong answer
// Needs size.
use std::io::*;fn main(){print!("{}",stdin().bytes().take(99996).fold(1,|a,b|a-(41365512>>b.unwrap())%(a%7*6+45)+25)/7)}
