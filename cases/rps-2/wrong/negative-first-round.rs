// Report: C X; expected 2, got 0
use std::io::*;fn main(){print!("{}",stdin().bytes().fold(0,|a,b|a+(1607807189<<b.unwrap())%(a%5^18)+3)/5)}
