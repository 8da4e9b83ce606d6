// Report: wrong answer
// Needs size.
use std::io::*;fn main(){let mut b=[0;1<<20];let n=stdin().read(&mut b).unwrap();print!("{}",b[..n].iter().fold(1,|a,&b|a-(41365512>>b)%(a%7*6+45)+25)/7)}
