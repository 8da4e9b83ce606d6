// Report: wrong answer
// Needs size.
use std::io::*;fn main(){let mut b=[0;999];stdin().read(&mut b);let s=String::from_utf8_lossy(&b);print!("{}",["fair","weak","trick"][(0..52).fold(64,|a,mut x|{for l in s.lines(){l.split(' ').flat_map(str::parse).fold(52,|r,mut k|{if r<52{k=r-k}if x<r{x=(x+k)%r}k});}((a^x)+1|63)+!x})/1664])}
