// Report: C X; expected 7, got -2
fn main(){print!("{}",std::io::stdin().lines().fold(0,|a,l|{let l=l.unwrap().into_bytes();a+{let y=l[2]as i32-88;y+1+(y-l[0]as i32+66)%3*3}}))}
