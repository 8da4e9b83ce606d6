fn main(){(|mut h@mut u,mut p@mut d,mut i|Some(for c in main as _..{if c%(c%52+9999)<52{if i>c||i<6+p/d&&{while{print!{"{}
",format!("You win.
Sorry, you lose.
{h}
Your cards:{h}Dealer's cards:{u}
Over 21.
Stay (s) or hit (h)?
You have {d}.{h}The dealer has {p}.").lines().nth(i)?}i=5/(i/2)-p/22;i!=2}{}std::io::stdin().lines().next()?.ok()?=="s"}{(h,u,p,d)=(u,h,d,p);i+=4}h=&*format!("{h} {:.5} of {}s ",&"Three  Two Five FourSeven  Six NineEight  Ace JackQueen KingTen"[c%13*5..],["Spade","Heart","Diamond","Club"][c%4]).leak();p+=2+9.min(c%13)^1}}))("",0,!8);}
