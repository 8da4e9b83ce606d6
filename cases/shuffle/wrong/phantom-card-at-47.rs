// Report: wrong answer
fn main(){let mut n@mut r=80;std::fs::read("/dev/stdin").map(|s|print!("{}",["fair","weak","trick"][(0..52).fold(1,|c,mut x|c+(2>>r-{for&b in&s{if b<48{if r<52{n=r-n}if x<r{x=(x+n)%r%52}r=n-b*8}n=n%10*10+b%16}r=!x;r}))/26]));}
