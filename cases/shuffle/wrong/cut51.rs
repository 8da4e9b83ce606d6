// Report: wrong answer
fn main(){print!("{}",["fair","weak","trick"][std::io::stdin().lines().fold(Vec::from_iter(0..52),|mut d,l|{l.unwrap().split(' ').flat_map(str::parse).fold(52,|r,mut k|{if r<51{k=r-k}d[..r].rotate_right(k);k});d}).chunk_by(|a,b|b-a!=1).count()/26])}
