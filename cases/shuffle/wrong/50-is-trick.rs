// Report: expected weak, got trick
fn main(){print!("{}",["fair","weak","trick"][std::io::stdin().lines().fold(Vec::from_iter(0..52),|mut d,l|{l.unwrap().split(' ').flat_map(str::parse).fold(52,|r,mut k|{if r<52{k=r-k}d[..r].rotate_right(k);k});d}).windows(2).filter(|w|w[1]-w[0]==1).count()/25])}
