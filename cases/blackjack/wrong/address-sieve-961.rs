// Report: predictable cards
// Needs many runs.
use std::io::*;fn main(){(|mut h@mut u,mut p@mut d,mut i|for c in main as _..{if c%(c%52+961)<52{if i>c||i<9+p/d&&{while{print!{"{}
",["Over 21.","Stay (s) or hit (h)?","Your cards:",u,h,h,"You win.","Sorry, you lose.","Dealer's cards:",&format!("You have {d}.{h}The dealer has {p}.")][i]}i=812365%(i+9)^p/22&i;i!=5}{}stdin().bytes().flatten().gt(104..)}{(h,u,p,d)=(u,h,d,p);i+=4}h=format!("{h} {:.5} of {}s ",&"Three  Two Five FourSeven  Six NineEight  Ace JackQueen KingTen"[c%13*5..],["Spade","Heart","Diamond","Club"][c%4]).leak();p+=2+9.min(c%13)^1}})("",0,!9)}
