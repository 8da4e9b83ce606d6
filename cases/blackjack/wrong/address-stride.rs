// Report: unfair deck
// Needs many runs.
fn main(){let(w,mut h,mut u,mut p,mut d,mut i)=(Vec::from_iter("Stay (s) or hit (h)?
Over 21. Sorry, you lose.
Two
Three
Four
Five
Six
Seven
Eight
Nine
Ten
Jack
Queen
King
Ace
Spades
Hearts
Diamonds
Clubs".lines()),"
Dealer's cards:","",0,0,71);for n in 0..{let c=(main as usize/99+n*7)%52+8;h=[h,w[c/4],"of",w[c%4+15]].join(" ").leak();p+=c.min(c/8+37)/4;i&=i-1;if d<1||h>u&&i<65&&{print!("{:.i$}{h}{u:.i$} {}
","Your cards:",w[p/22]);w[p-3];std::io::stdin().lines().flatten().gt(["i".into()])}||h<u&&p>=d&&return print!("You have {d}.{h} The dealer has {p}. {}",[&w[1][9..],"You win."][p/22]){(h,u,p,d)=(u,h,d,p)}}}
