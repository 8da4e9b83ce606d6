// Report: wrong answer
// Needs size.
use std::io::*;fn main(){print!("{}",(|s|["fair","weak","trick"][(0..52).fold(64,|a,mut x|{for l in str::lines(s){l.split(' ').flat_map(str::parse).fold(52,|r,mut k|{if r<52{k=r-k}if x<r{x=(x+k)%r}k});}((a^x)+1|63)+!x})/1664])(&*read_to_string(stdin().take(99999)).unwrap().leak()))}
