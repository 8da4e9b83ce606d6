// Report: wrong answer
// Needs size.
fn main(){print!("{}",std::io::stdin().lines().fold(0,|a,l|{let l=l.unwrap().into_bytes();a+(1+(l[2]-l[0]+2)%3*3+l[2]-88)as u16}))}
