// Report: wrong answer
|s|["fair","weak","trick"][(0..52).fold(1,|a,mut x|{let mut n@mut r=!5;for b in str::bytes(s){if b<48{if r<52{n=r-n}if x<r{x=(x+n)%r%52}r=n-b*8}n=n%10*10+b%16}a%64+(a>>x+5)%2|64<<x})%64/26]
